import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { errorCode } from '../errors'
import { isPartial } from './config'
import type { Repo } from './find-repo'
import { gitList, streamGit } from './git'
import { lstatOf } from './stamps'

export type TreeEntry = { path: string; blob: string; kind: 'file' | 'symlink' | 'submodule' }

const KINDS: Record<string, TreeEntry['kind']> = { '120000': 'symlink', '160000': 'submodule' }

/** Windows takes a command line of 32,000 characters. */
const LONGEST_ARGUMENTS = 20_000

/** Returns the tracked and untracked files of the worktree that git does not ignore, as the disk spells them. */
export async function listWorktree(repo: Repo): Promise<string[]> {
  const names = await gitList(repo, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], '\0')
  return [...new Set(names.map((name) => name.replace(/\/$/, '')))]
}

/** Returns those of the paths that git ignores. */
export function listIgnored(repo: Repo, paths: readonly string[]): Promise<string[]> {
  // It fails when there are none.
  return gitList(
    repo,
    ['check-ignore', '-z', '--stdin'],
    '\0',
    paths.map((path) => `./${path}\0`).join(''),
  ).catch(() => [])
}

/** Returns the tracked files that a sparse checkout leaves off the disk. */
export async function listSkipped(repo: Repo): Promise<string[]> {
  if (!lstatOf(join(repo.gitDir, 'info/sparse-checkout'))) return []
  const rows = await gitList(repo, ['ls-files', '-z', '-t'], '\0')
  return rows.filter((row) => row.startsWith('S ')).map((row) => row.slice(2))
}

/** Returns the outermost folders that hold nothing tracked, empty ones included. */
export async function listUntrackedFolders(repo: Repo): Promise<string[]> {
  const names = await gitList(repo, ['ls-files', '-z', '--others', '--directory', '--exclude-standard'], '\0')
  return names.filter((name) => name.endsWith('/')).map((name) => name.slice(0, -1))
}

/** Returns every file in a commit, or at least those at `paths`; none if a partial clone lacks its trees. */
export async function listTree(
  repo: Repo,
  commit: string,
  paths: readonly string[] = [],
): Promise<TreeEntry[]> {
  const rows = await gitList(
    repo,
    [
      '--literal-pathspecs',
      'ls-tree',
      '-r',
      '-z',
      '--full-tree',
      commit,
      '--',
      ...(paths.join().length < LONGEST_ARGUMENTS ? paths : []),
    ],
    '\0',
  ).catch((error: unknown) => {
    if (isPartial(repo) && errorCode(error) === 'git_failed') return []
    throw error
  })
  return rows.map((row) => {
    const tab = row.indexOf('\t')
    const [mode = '', , blob = ''] = row.slice(0, tab).split(' ')
    return { path: row.slice(tab + 1).normalize(), blob, kind: KINDS[mode] ?? 'file' }
  })
}

/** Yields each blob's content in the order given; undefined for one that is missing or over `limit` bytes. */
export async function* readBlobs(
  repo: Repo,
  blobs: readonly string[],
  limit: number,
): AsyncGenerator<Buffer | undefined> {
  if (blobs.length === 0) return
  let parts: Buffer[] = []
  let size: number | undefined
  let due = 0
  for await (let chunk of streamGit(repo, ['cat-file', '--batch'], `${blobs.join('\n')}\n`)) {
    while (chunk.length > 0) {
      const inHeader = size === undefined
      const end = inHeader ? chunk.indexOf('\n') + 1 || chunk.length : Math.min(due, chunk.length)
      const part = chunk.subarray(0, end)
      chunk = chunk.subarray(end)
      if (size === undefined || size <= limit) parts.push(part)
      due -= end
      if (inHeader ? part.at(-1) !== 10 : due > 0) continue
      const whole = Buffer.concat(parts)
      parts = []
      if (size !== undefined) {
        yield size <= limit ? whole.subarray(0, size) : undefined
        size = undefined
      } else if (/ (missing|submodule)\n$/.test(whole.toString())) yield undefined
      else {
        size = Number(whole.toString().split(' ')[2])
        due = size + 1
      }
    }
  }
}

/** Returns the name that git gives this content, so a worktree and a branch can share one copy. */
export function blobHash(content: Buffer): string {
  return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')
}
