import { readdirSync, type Stats } from 'node:fs'
import { join, posix } from 'node:path'
import { listSkipped, listUntrackedFolders, listWorktree } from '../repo/files'
import type { Repo } from '../repo/find-repo'
import { lstatOf, stampOf } from '../repo/stamps'
import type { WorktreeMark } from './freshness'

/** It has no `stats` if it is a file or a whole folder that a sparse checkout leaves out. */
export type ScannedFile = { path: string; name: string; stamp: string; stats?: Stats }

export type Scan = WorktreeMark & { files: Map<string, ScannedFile> }

/** A file clock ticks coarsely, so a second change this soon after the first might not show. */
const CLOCK_TICK_MS = 10
/** How many folders without a listed file are watched for their first one. */
const WATCHED_EMPTY_FOLDERS = 500

/** Returns the files that git does not ignore, by repo path, and what to watch for others appearing. */
export async function scanWorktree(repo: Repo): Promise<Scan> {
  const settledStamp = stamper()
  const [names, untracked, skipped] = await Promise.all([
    listWorktree(repo),
    listUntrackedFolders(repo),
    listSkipped(repo),
  ])

  const folders = new Map<string, Stats | undefined>([['.', lstatOf(repo.root)]])
  const isRealFolder = (folder: string): boolean => {
    if (!folders.has(folder))
      folders.set(folder, isRealFolder(posix.dirname(folder)) ? lstatOf(join(repo.root, folder)) : undefined)
    return folders.get(folder)?.isDirectory() ?? false
  }

  const files = new Map<string, ScannedFile>()
  for (const name of names) {
    // git still lists a tracked file whose folder has been replaced by a symlink.
    const stats = isRealFolder(posix.dirname(name)) ? lstatOf(join(repo.root, name)) : undefined
    if (stats)
      files.set(name.normalize(), { path: name.normalize(), name, stamp: settledStamp(stats), stats })
  }
  const outermost = (name: string): string =>
    isRealFolder(posix.dirname(name)) ? name : outermost(posix.dirname(name))
  for (const name of skipped.filter((each) => !files.has(each.normalize())).map(outermost))
    if (!files.has(name.normalize())) files.set(name.normalize(), { path: name.normalize(), name, stamp: '' })
  const pending = untracked.filter((folder) => !files.has(folder))
  for (let at = 0; at < Math.min(pending.length, WATCHED_EMPTY_FOLDERS); at++) {
    const folder = pending[at] ?? '.'
    if (isRealFolder(folder)) pending.push(...subfolders(repo, folder))
  }

  const gitFiles = [join(repo.gitDir, 'index'), join(repo.commonDir, 'info/exclude')]
  const watched: WorktreeMark['watched'] = [
    ...[...folders].map(([folder, stats]): [string, string] => [
      join(repo.root, folder),
      stats ? settledStamp(stats) : stampOf(lstatOf(join(repo.root, folder))),
    ]),
    ...gitFiles.map((path): [string, string] => [path, settledStamp(lstatOf(path))]),
  ]
  return { files, watched }
}

/** Returns a `stampOf` for a scan that starts now. What changes during it gets an empty stamp, and is looked at again. */
export function stamper(): typeof stampOf {
  // The real clock, since file times come from it.
  const started = Date.now()
  return (stats) =>
    stats && stats.ctimeMs > started - CLOCK_TICK_MS && stats.ctimeMs <= Date.now() + CLOCK_TICK_MS
      ? ''
      : stampOf(stats)
}

function subfolders({ root }: Repo, folder: string): string[] {
  try {
    const entries = readdirSync(join(root, folder), { withFileTypes: true })
    return entries
      .filter((entry) => entry.isDirectory() && !/^(\.git|node_modules)$/.test(entry.name))
      .map(({ name }) => `${folder}/${name}`)
  } catch {
    return []
  }
}
