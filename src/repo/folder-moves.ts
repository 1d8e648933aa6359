import { isPartial } from './config'
import { listTree } from './files'
import type { Repo } from './find-repo'
import { git, gitList } from './git'
import { isWithin } from './paths'

/** The step in which a folder left a branch. */
export type Move = {
  /** The last commit in which it stood. */
  before: string
  commit: string
  /** Whether anything was at its path straight afterwards. */
  replaced: boolean
  /** Where most of its files went, if they went to one folder. */
  to: string | undefined
}

/** A folder in one commit: the blob of each file, by path. */
type Standing = { commit: string; files: Map<string, string> }

/**
 * Returns how a folder left a branch between two of its commits, unless it never did or has come back. git
 * tracks only files, so a folder has left when none of them stays, or when most go to one new folder.
 */
export async function findMove(
  repo: Repo,
  folder: string,
  base: string,
  tip: string,
): Promise<Move | undefined> {
  if (base === tip) return undefined
  const args = [
    '--literal-pathspecs',
    'rev-list',
    '--first-parent',
    '--reverse',
    tip,
    `^${base}`,
    '--',
    folder,
  ]
  const between = await gitList(repo, args, '\n').catch((error: unknown) => {
    // Without the trees in between, only the two ends can be compared.
    if (isPartial(repo)) return []
    throw error
  })
  const commits = new Set([...between, tip])
  let last = await standingIn(repo, base, folder)
  let move: Move | undefined
  for (const commit of commits) {
    const next = await standingIn(repo, commit, folder)
    if (last.files.size === 0 || isMostlyKept(last, next)) move = undefined
    else move ??= await moveBetween(repo, folder, last, next)
    if (!move) last = next
  }
  return move
}

/** Returns the folder that a move's files are in by `tip`, after any further moves. */
export async function destinationOf(repo: Repo, move: Move, tip: string): Promise<string | undefined> {
  const further = move.to === undefined ? undefined : await findMove(repo, move.to, move.commit, tip)
  return further ? destinationOf(repo, further, tip) : move.to
}

/** Returns where a branch stood at some time. Neither its reflog nor its dates are sure, so the earliest guess wins. */
export async function tipAt(
  repo: Repo,
  branch: string,
  time: number,
  guess: string | undefined,
): Promise<string | undefined> {
  const date = `${Math.floor(time / 1000)} +0000`
  const ask = (...args: string[]): Promise<string[]> => gitList(repo, args, '\n').catch(() => [])
  const guesses = await Promise.all([
    ask('rev-parse', '--verify', '--quiet', `refs/heads/${branch}@{${date}}`),
    ask('rev-list', '--first-parent', '--max-count=1', `--before=${date}`, `refs/heads/${branch}`, '--'),
    guess ? ask('rev-list', '--no-walk', '--ignore-missing', guess, '--') : [],
  ])
  const [earliest] = await ask('merge-base', '--octopus', ...guesses.flat())
  return earliest ?? guesses.flat()[0]
}

/** Returns when a commit was made, in milliseconds. */
export async function commitTime(repo: Repo, commit: string): Promise<number> {
  return (
    Number.parseInt(await git(repo, ['rev-list', '--timestamp', '--max-count=1', commit, '--']), 10) * 1000
  )
}

/** Returns whether a branch has a commit in its history. */
export function isOnBranch(repo: Repo, commit: string, branch: string): Promise<boolean> {
  return git(repo, ['merge-base', '--is-ancestor', commit, `refs/heads/${branch}`]).then(
    () => true,
    () => false,
  )
}

async function standingIn(repo: Repo, commit: string, folder: string): Promise<Standing> {
  const inside = (await listTree(repo, commit)).filter(({ path }) => path.startsWith(`${folder}/`))
  return { commit, files: new Map(inside.map(({ path, blob }) => [path, blob])) }
}

function isMostlyKept(before: Standing, after: Standing): boolean {
  const kept = [...before.files].filter(([path, blob]) => after.files.get(path) === blob)
  return kept.length * 2 > before.files.size
}

async function moveBetween(
  repo: Repo,
  folder: string,
  before: Standing,
  after: Standing,
): Promise<Move | undefined> {
  const paths = [...before.files.keys()]
  const copies = (await copiesBetween(repo, before.commit, after.commit)).filter(({ from }) =>
    before.files.has(from),
  )
  const sourcesOf = (isInside: boolean): Set<string> =>
    new Set(copies.filter(({ to }) => isWithin(to, folder) === isInside).map(({ from }) => from))
  const [wentInside, wentOutside] = [sourcesOf(true), sourcesOf(false)]
  const anyStayed = paths.some(
    (path) => wentInside.has(path) || (after.files.has(path) && !wentOutside.has(path)),
  )

  const arrivals = new Map<string, number>()
  for (const { from, to } of copies) {
    const tail = from.slice(folder.length)
    const target = to.slice(0, -tail.length)
    if (to.endsWith(tail) && !isWithin(to, folder)) arrivals.set(target, (arrivals.get(target) ?? 0) + 1)
  }
  const [to] = [...arrivals].find(([, count]) => count * 2 > paths.length) ?? []
  const isToNewFolder = to !== undefined && (await standingIn(repo, before.commit, to)).files.size === 0
  if (anyStayed && !isToNewFolder) return undefined
  return { before: before.commit, commit: after.commit, replaced: after.files.size > 0, to }
}

/** Copies count, because git calls it no rename when a new file takes the old one's place. */
async function copiesBetween(
  repo: Repo,
  before: string,
  after: string,
): Promise<{ from: string; to: string }[]> {
  const diff = (likeness: string): Promise<string[]> =>
    gitList(
      repo,
      ['diff-tree', '-r', '-z', likeness, '--name-status', '--diff-filter=RC', before, after],
      '\0',
    )
  // A partial clone lacks the old contents that finding an edited file needs.
  const fields = (await diff('-C').catch(() => diff('-C100%'))).map((field) => field.normalize())
  return Array.from({ length: fields.length / 3 }, (_, row) => ({
    from: fields[row * 3 + 1] ?? '',
    to: fields[row * 3 + 2] ?? '',
  }))
}
