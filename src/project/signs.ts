import { statSync } from 'node:fs'
import { join } from 'node:path'
import { type Repo, readLine } from '../repo/find-repo'

type GitFolder = Pick<Repo, 'commonDir'>

/** Returns what tells this `.git` folder from any other and survives a rename, or '' on a disk that cannot say. */
export function cloneSign({ commonDir }: GitFolder): string {
  const { ino, birthtimeMs = 0 } = statSync(commonDir, { throwIfNoEntry: false }) ?? {}
  // Without a birth time, an inode could be that of an unrelated, deleted repo.
  return birthtimeMs > 0 ? `${ino}:${birthtimeMs}` : ''
}

/** A move to another disk changes the inode but keeps the reflog, whose first line dates this clone. So does a copy. */
export function reflogSign({ commonDir }: GitFolder): string {
  const firstEntry = readLine(join(commonDir, 'logs/HEAD'))
  return firstEntry ? shortHash(firstEntry) : ''
}

/** Returns the signs that a clone has, the surest first. */
export function signsOf(repo: GitFolder): string[] {
  return [cloneSign(repo), reflogSign(repo)].filter(Boolean)
}

/** Returns whether a `.git` folder is the very one that had these signs. */
export function hasSurestSign(repo: GitFolder, signs: readonly string[]): boolean {
  return (cloneSign(repo) || reflogSign(repo)) === (signs[0] ?? '')
}

/** FNV-1a: these are names, not secrets, and loading node:crypto would slow every hook. */
export function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n)
  return hash.toString(16).padStart(16, '0')
}
