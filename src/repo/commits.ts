import { errorCode } from '../errors'
import { decodeBytes } from '../text/decode'
import { isPartial } from './config'
import type { Repo } from './find-repo'
import { gitList, streamGit } from './git'
import { commitsWithTrees } from './partial'

export type Rename = { from: string; to: string }

export type FileVersion = { path: string; blob: string }

type Header = Pick<Commit, 'sha' | 'author' | 'at' | 'message'>

const HEADER = '%H %at %an%n%B'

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
  /** Set if a partial clone lacks the trees that would say what it touched. */
  lacksPaths?: true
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

/** A clone that has only its top trees fails at nearly every commit, and each failure costs a process. */
const MOST_FAILURES = 20

/** Yields the commits in the order given, except that those which lack their paths may come out of turn. */
export async function* readCommits(repo: Repo, shas: readonly string[]): AsyncGenerator<Commit> {
  if (!isPartial(repo)) return yield* diffTree(repo, shas, '-M')
  const comparable = await commitsWithTrees(repo, shas)
  yield* withoutPaths(
    repo,
    shas.filter((sha) => !comparable.has(sha)),
  )
  const left = new Set(shas.filter((sha) => comparable.has(sha)))
  async function* attempt(some: readonly string[], renames: string): AsyncGenerator<Commit> {
    try {
      for await (const commit of diffTree(repo, some, renames)) if (left.delete(commit.sha)) yield commit
    } catch (error) {
      if (errorCode(error) !== 'git_failed') throw error
    }
  }
  // Finding an edited rename needs old contents too.
  yield* attempt([...left], '-M')
  for (let failures = 0; failures < MOST_FAILURES && left.size > 0; failures++) {
    yield* attempt([...left], '-M100%')
    const [suspect] = left
    if (suspect) yield* attempt([suspect], '-M100%')
    if (suspect && left.delete(suspect)) yield* withoutPaths(repo, [suspect])
  }
  yield* withoutPaths(repo, [...left])
}

async function* withoutPaths(repo: Repo, shas: readonly string[]): AsyncGenerator<Commit> {
  if (shas.length === 0) return
  const args = ['rev-list', '--no-walk=unsorted', '--encoding=UTF-8', `--format=%x00${HEADER}%x00`, '--stdin']
  for await (const field of splitAtNul(streamGit(repo, args, `${shas.join('\n')}\n`))) {
    const header = toHeader(decodeBytes(field))
    if (header) yield { ...toCommit(header, []), lacksPaths: true }
  }
}

/** Returns the renames that are staged but not yet committed. */
export async function stagedRenames(repo: Repo): Promise<Rename[]> {
  const diff = (likeness: string): Promise<string[]> =>
    gitList(
      repo,
      ['diff-index', '--cached', '-z', likeness, '--name-status', '--diff-filter=R', 'HEAD', '--'],
      '\0',
    )
  const fields = await diff('-M').catch(() => diff('-M100%'))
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
    ...['--diff-merges=first-parent', '--encoding=UTF-8', `--format=${HEADER}`],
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
    const next = toHeader(text)
    if (next) {
      if (header) yield toCommit(header, changes)
      header = next
      changes = []
    } else {
      const [, , before = '', after = '', status = ''] = text.trim().split(' ')
      changes.push({ before, after, status: status.charAt(0), paths: [] })
    }
  }
  if (header) yield toCommit(header, changes)
}

function toHeader(text: string): Header | undefined {
  const [top, sha = '', seconds, author = ''] = /^\n?([\da-f]{40,64}) (-?\d*) ([^\n]*)\n/.exec(text) ?? []
  if (!top) return undefined
  const at = Math.min(Math.max(Number(seconds) * 1000, 0), Date.UTC(9999, 0))
  return { sha, author, at, message: text.slice(top.length).replaceAll('\r\n', '\n').trim() }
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
