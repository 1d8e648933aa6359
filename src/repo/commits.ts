import { decodeBytes } from '../text/decode'
import type { Repo } from './find-repo'
import { gitList, streamGit } from './git'

export type Rename = { from: string; to: string }

export type FileVersion = { path: string; blob: string }

type Header = Pick<Commit, 'sha' | 'author' | 'at' | 'message'>

export type Commit = {
  sha: string
  author: string
  at: number
  message: string
  /** All that it touched, with both sides of a rename. A merge is compared with its first parent. */
  paths: string[]
  renames: Rename[]
  /** The files that it deleted and made, where git saw no rename. */
  removed: FileVersion[]
  added: FileVersion[]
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
    ...['diff-tree', '--stdin', '--root', '--always', '-r', '-z', '--raw', '--no-abbrev', renames],
    ...['--diff-merges=first-parent', '--encoding=UTF-8', '--format=%H %at %an%n%B'],
  ]
  let header: Header | undefined
  let changes: Change[] = []
  for await (const field of splitAtNul(streamGit(repo, args, `${shas.join('\n')}\n`))) {
    const open = changes.at(-1)
    if (open && open.paths.length < (open.status === 'R' ? 2 : 1)) {
      open.paths.push(field.toString().normalize())
      continue
    }
    const text = decodeBytes(field)
    const [top, sha = '', seconds, author = ''] = /^\n?([\da-f]{40,64}) (-?\d*) ([^\n]*)\n/.exec(text) ?? []
    if (top) {
      if (header) yield toCommit(header, changes)
      const at = Math.min(Math.max(Number(seconds) * 1000, 0), Date.UTC(9999, 0))
      header = { sha, author, at, message: text.slice(top.length).replaceAll('\r\n', '\n').trim() }
      changes = []
    } else {
      const [, , before = '', after = '', status = ''] = text.trim().split(' ')
      changes.push({ before, after, status: status.charAt(0), paths: [] })
    }
  }
  if (header) yield toCommit(header, changes)
}

/** One line of git's raw diff: the blobs before and after, and one path, or two for a rename. */
type Change = { before: string; after: string; status: string; paths: string[] }

const EMPTY_BLOB = /^(e69de29bb2d1|473a0f4c3be8)/

function toCommit(header: Header, changes: readonly Change[]): Commit {
  // git calls it no rename when a new file takes the old one's place in the same commit.
  const replaced = new Map(
    changes.filter(({ status }) => status === 'M').map(({ before, paths }) => [before, paths[0]]),
  )
  const renames = changes.flatMap(({ status, after, paths }) => {
    const from = status === 'R' ? paths[0] : status === 'A' && !EMPTY_BLOB.test(after) && replaced.get(after)
    return from ? [{ from, to: paths.at(-1) ?? '' }] : []
  })
  const versions = (wanted: string, side: 'before' | 'after'): FileVersion[] =>
    changes
      .filter(({ status }) => status === wanted)
      .map((change) => ({ path: change.paths[0] ?? '', blob: change[side] }))
  return {
    ...header,
    paths: changes.flatMap(({ paths }) => paths),
    renames,
    removed: versions('D', 'before'),
    added: versions('A', 'after'),
  }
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
