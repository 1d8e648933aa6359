import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { secretFinder } from '../access/seen-secrets'
import type { Checkout } from '../project/project'
import { isDocument } from '../repo/file-roles'
import { lstatOf } from '../repo/stamps'
import type { Piece } from '../sources/split-text'
import { splitFile } from '../sources/split-text'
import { fileStamps, findTree } from '../store/memory/trees'
import { decodeText } from '../text/decode'

/** A file's name is in the brief only as a hint, so of a flood of new files the rest go unnamed. */
const MOST_CHECKED = 1000
/** A larger file is more than its credentials. */
const LARGEST_BYTES = 64 * 1024

/** Returns these files less the new ones that are all credentials. The gate can hide such a file only once it is read. */
export async function lessUnreadSecrets(checkout: Checkout, paths: readonly string[]): Promise<string[]> {
  const { store, repo } = checkout
  if (paths.length === 0) return []
  const stored = fileStamps(store, findTree(store, `worktree:${repo.root}`), paths)
  const known = new Set(stored.map(([name]) => name.normalize()))
  const unread = paths.filter((path) => !known.has(path))
  const hidden = new Set(unread.slice(MOST_CHECKED))
  for (const path of unread.slice(0, MOST_CHECKED)) if (await isAllSecret(checkout, path)) hidden.add(path)
  return paths.filter((path) => !hidden.has(path))
}

async function isAllSecret(checkout: Checkout, path: string): Promise<boolean> {
  const text = smallText(join(checkout.repo.root, path))
  if (!text) return false
  const { findCredentials } = await import('../secrets/find-credentials')
  const credentials = await findCredentials(text)
  const repeatsSecret = secretFinder(checkout)
  const pieces = splitFile(text, { prose: isDocument(path) })
  const isSecret = ({ start, end }: Piece): boolean =>
    credentials.some((span) => span.start < end && span.end > start) ||
    repeatsSecret?.(text.slice(start, end)) === true
  return pieces.length > 0 && pieces.every(isSecret)
}

function smallText(file: string): string | undefined {
  const stats = lstatOf(file)
  try {
    return stats?.isFile() && stats.size <= LARGEST_BYTES ? decodeText(readFileSync(file)) : undefined
  } catch {
    return undefined
  }
}
