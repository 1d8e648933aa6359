import { KnosError } from '../errors'
import type { Environment } from '../machine'
import { findProgram } from '../programs'
import type { Repo } from './find-repo'

/** Left by a git hook or alias, these would point git at another repo than the one knos found. */
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/
/** Reading must not run a repo's own programs. */
const OVERRIDES = ['-c', 'core.fsmonitor=false', '--no-optional-locks']
/**
 * Nor may it fetch what a partial clone lacks. Older gits ignore the first of these. The second allows no
 * transport, and unlike `protocol.allow` it outranks a `protocol.https.allow` in somebody's config.
 */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '-', GIT_TERMINAL_PROMPT: '0' }

type Command = [
  program: string,
  args: string[],
  options: { cwd: string; env: Environment; windowsHide: true },
]

/** Returns what to spawn so that git reads this repo, and does nothing else. */
export function gitCommand(repo: Repo, args: readonly string[]): Command {
  const env = Object.fromEntries(Object.entries(repo.env).filter(([name]) => !REDIRECTS.test(name)))
  const program = findProgram({ env, platform: process.platform }, 'git')
  if (!program)
    throw new KnosError('no_git', 'git is not installed, or not on PATH.', {
      hint: 'Install git 2.31 or later.',
    })
  return [
    program,
    [...OVERRIDES, ...args],
    { cwd: repo.root, env: { ...env, ...OFFLINE }, windowsHide: true },
  ]
}

export function gitFailure(
  args: readonly string[],
  outcome: number | Error | null,
  complaint: string,
): KnosError {
  const lines = complaint.trim().split('\n')
  const reason = lines.find((line) => line.startsWith('fatal:')) ?? lines[0]
  return new KnosError(
    'git_failed',
    `git ${args.find((arg) => !arg.startsWith('-'))} failed: ${reason || outcome}`,
    {
      hint: 'Check that `git status` works there, with git 2.31 or later.',
    },
  )
}
