import { decodeBytes } from '../text/decode'
import type { Repo } from './find-repo'
import { gitList, streamGit } from './git'

export type Rename = { from: string; to: string }

export type Commit = {
  sha: string
  author: string
  at: number
  message: string
  /** All that it touched, with both sides of a rename. A merge is compared with its first parent. */
  paths: string[]
  renames: Rename[]
}

/** Returns the commits reachable from `tips` but not from `known`, oldest first. */
export function listCommits(
  repo: Repo,
  tips: readonly string[],
  known: readonly string[] = [],
): Promise<string[]> {
  const input = [...tips, ...known.map((sha) => `^${sha}`), ''].join('\n')
  return tips.length === 0
    ? Promise.resolve([])
    : gitList(repo, ['rev-list', '--reverse', '--date-order', '--stdin'], '\n', input)
}

/** Yields the commits in the order given. */
export async function* readCommits(repo: Repo, shas: readonly string[]): AsyncGenerator<Commit> {
  let done = 0
  try {
    for await (const commit of diffTree(repo, shas, '-M')) {
      done++
      yield commit
    }
  } catch {
    // A partial clone lacks the old contents that finding an edited rename needs.
    yield* diffTree(repo, shas.slice(done), '-M100%')
  }
}

/** Returns the renames that are staged but not yet committed. */
export async function stagedRenames(repo: Repo): Promise<Rename[]> {
  const args = ['diff-index', '--cached', '-z', '-M', '--name-status', '--diff-filter=R', 'HEAD', '--']
  const fields = await gitList(repo, args, '\0')
  return Array.from({ length: fields.length / 3 }, (_, row) => ({
    from: (fields[row * 3 + 1] ?? '').normalize(),
    to: (fields[row * 3 + 2] ?? '').normalize(),
  }))
}

/** Plumbing rather than `git log`, whose output a person's config can change. */
async function* diffTree(repo: Repo, shas: readonly string[], renames: string): AsyncGenerator<Commit> {
  if (shas.length === 0) return
  const args = [
    ...['diff-tree', '--stdin', '--root', '--always', '-r', '-z', '--name-status', renames],
    ...['--diff-merges=first-parent', '--encoding=UTF-8', '--format=%H %at %an%n%B'],
  ]
  let commit: Commit | undefined
  let pathsDue = 0
  let renamed = false
  for await (const field of splitAtNul(streamGit(repo, args, `${shas.join('\n')}\n`))) {
    if (commit && pathsDue > 0) {
      const path = field.toString().normalize()
      if (--pathsDue === 0 && renamed) commit.renames.push({ from: commit.paths.at(-1) ?? '', to: path })
      commit.paths.push(path)
      continue
    }
    const text = decodeBytes(field)
    const [header, sha = '', seconds, author = ''] =
      /^\n?([\da-f]{40,64}) (-?\d*) ([^\n]*)\n/.exec(text) ?? []
    if (header) {
      if (commit) yield commit
      const message = text.slice(header.length).replaceAll('\r\n', '\n').trim()
      const at = Math.min(Math.max(Number(seconds) * 1000, 0), Date.UTC(9999, 0))
      commit = { sha, author, at, message, paths: [], renames: [] }
    } else {
      renamed = text.trim().startsWith('R')
      pathsDue = renamed ? 2 : 1
    }
  }
  if (commit) yield commit
}

async function* splitAtNul(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest: Buffer = Buffer.alloc(0)
  for await (const chunk of chunks) {
    rest = Buffer.concat([rest, chunk])
    for (let end = rest.indexOf(0); end >= 0; end = rest.indexOf(0)) {
      yield rest.subarray(0, end)
      rest = rest.subarray(end + 1)
    }
  }
}
