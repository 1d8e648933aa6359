import { posix } from 'node:path'
import { KnosError } from '../errors'
import type { McpConnection } from '../mcp-client/connect'
import type { Answer, Reply } from '../reply'
import { defaultBranch } from '../repo/branches'
import type { Repo } from '../repo/find-repo'
import { gitList } from '../repo/git'
import { isWithin } from '../repo/paths'

/** A folder to share, a question that it answers, and a file that it does not hold, if there is one. */
export type Subject = { folder: string; question: string; outside: string | undefined }

const USUAL_FOLDERS = ['src', 'lib', 'crates', 'packages', 'app']
const CANDIDATES = 30

/** Returns something to show that suits this repo, given the files that could be shared and an agent to try it on. */
export async function chooseSubject(
  repo: Repo,
  files: readonly string[],
  agent: McpConnection,
): Promise<Subject> {
  const tops = files
    .filter((path) => /^[^.-][^/]*\//.test(path))
    .map((path) => path.slice(0, path.indexOf('/')))
  const folder = USUAL_FOLDERS.find((name) => tops.includes(name)) ?? tops[0] ?? '.'
  const inside = files.filter((path) => isWithin(path, folder))
  const outside = files.find((path) => !isWithin(path, folder) && !path.startsWith('.'))

  const log = ['log', `--max-count=${CANDIDATES}`, '--no-merges', '--no-show-signature', '--format=%H %s']
  const commits = await gitList(repo, [...log, `refs/heads/${await defaultBranch(repo)}`, '--', folder], '\n')
  const isShared = ({ source, paths }: Answer): boolean =>
    source.kind === 'commit'
      ? commits.some((line) => line.startsWith(source.ref)) && paths.every((path) => isWithin(path, folder))
      : paths.some((path) => inside.includes(path))

  // A recent commit's subject makes the best question. A file's name will do.
  const subjects = commits.map((line) =>
    line.slice(line.indexOf(' ') + 1).replace(/^\w+(\(.*?\))?: | \(#\d+\)$/g, ''),
  )
  for (const question of [
    ...subjects,
    ...inside.slice(0, CANDIDATES).map((path) => posix.parse(path).name),
  ]) {
    const { structured } = await agent.call('search', { query: question, limit: 1 })
    if (question.length <= 100 && (structured as Partial<Reply>).answers?.some(isShared))
      return { folder, question, outside }
  }
  throw new KnosError('empty_repo', `${repo.name} has no committed text to ask about.`, {
    hint: 'Commit a file, or name another repo: knos demo <dir>.',
  })
}

/** Returns the folder with the fewest of these files, which a hub takes in a moment however large the repo is. */
export function smallestFolder(files: readonly string[]): string {
  const sizes = new Map<string, number>()
  for (const path of files.filter((each) => /^[^.-]/.test(each)))
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder))
      sizes.set(folder, (sizes.get(folder) ?? 0) + 1)
  const [smallest] = [...sizes].sort(([a, some], [b, others]) => some - others || a.length - b.length)
  return smallest?.[0] ?? '.'
}
