import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Checkout } from '../project/project'
import { listIgnored } from '../repo/files'
import { relativeToRoots } from '../repo/paths'
import { lstatOf } from '../repo/stamps'
import { findTree, treeFiles } from '../store/memory/trees'
import type { WorktreeChanges } from './freshness'
import { changedNames } from './freshness'
import { type Scan, type ScannedFile, stamper } from './scan-worktree'

/** With more than this, listing everything is as quick. */
const MOST_EDITS = 200

/** Returns just the files that were edited; undefined if any may have come or gone, which takes a whole scan. */
export async function scanEdits(
  checkout: Checkout,
  { mark, names, watched }: WorktreeChanges,
): Promise<Scan | undefined> {
  const { repo, store } = checkout
  if (!mark || watched.length > MOST_EDITS) return undefined
  const settledStamp = stamper()
  // Most editors save by renaming a new file over the old, which changes its folder too.
  const stamps = new Map(mark.watched)
  const entries: string[] = []
  for (const folder of watched) {
    const stats = lstatOf(folder)
    const inside = stats?.isDirectory() ? entriesOf(folder) : undefined
    if (!inside) return undefined
    stamps.set(folder, settledStamp(stats))
    entries.push(
      ...inside
        .filter((entry) => !stamps.has(entry))
        .flatMap((entry) => relativeToRoots([repo.root], entry) ?? []),
    )
  }
  const stored = treeFiles(store, findTree(store, `worktree:${repo.root}`), entries)
  const strangers = entries.filter((path) => path !== '.git' && !stored.has(path))
  if (strangers.some((path) => basename(path) === '.gitignore')) return undefined
  if (strangers.length > 0 && (await listIgnored(repo, strangers)).length < strangers.length) return undefined

  const edited = names ?? changedNames(checkout)
  if (edited.length > MOST_EDITS) return undefined
  const files = new Map<string, ScannedFile>()
  for (const name of edited) {
    const stats = lstatOf(join(repo.root, name))
    if (!stats?.isFile() || basename(name) === '.gitignore') return undefined
    files.set(name.normalize(), { path: name.normalize(), name, stamp: settledStamp(stats), stats })
  }
  return { files, watched: [...stamps] }
}

function entriesOf(folder: string): string[] | undefined {
  try {
    return readdirSync(folder).map((name) => join(folder, name))
  } catch {
    return undefined
  }
}
