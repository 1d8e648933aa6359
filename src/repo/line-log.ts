import type { Repo } from './find-repo'
import { git, streamGit } from './git'

/** Some lines of a file as a reader has them, and the number of the first. */
export type Excerpt = { path: string; from: number; lines: readonly string[] }

/** Yields the commits that changed some lines, newest first. The lines may have moved since `revision`. */
export async function* lineLog(repo: Repo, revision: string, excerpt: Excerpt): AsyncGenerator<string> {
  const committed = await git(repo, ['cat-file', 'blob', `${revision}:${excerpt.path}`])
  const range = findIn(committed.split('\n'), excerpt)
  if (!range) return
  const lines = `-L${range.from},${range.to}:${excerpt.path}`
  let rest = ''
  for await (const chunk of streamGit(repo, [
    'log',
    '-s',
    '--no-show-signature',
    '--format=%H',
    lines,
    revision,
  ])) {
    const shas = (rest + chunk).split('\n')
    rest = shas.pop() ?? ''
    yield* shas.filter((sha) => /^[\da-f]{40,64}$/.test(sha))
  }
}

/** Returns where an excerpt is in another version of its file, going by the lines that occur there once. */
function findIn(
  version: readonly string[],
  { from, lines }: Excerpt,
): { from: number; to: number } | undefined {
  const [theirs, ours] = [version, lines].map((some) => some.map((line) => line.trim())) as [
    string[],
    string[],
  ]
  if (ours.every((line, at) => line === theirs[from - 1 + at])) return { from, to: from + ours.length - 1 }
  const places = ours
    .filter((line) => line && theirs.indexOf(line) === theirs.lastIndexOf(line))
    .map((line) => theirs.indexOf(line) + 1)
    .filter((place) => place > 0)
  // A new line may happen to match one far away.
  const middle = places.toSorted((a, b) => a - b)[places.length >> 1] ?? 0
  const near = places.filter((place) => Math.abs(place - middle) <= 2 * ours.length)
  return near.length > 0 ? { from: Math.min(...near), to: Math.max(...near) } : undefined
}
