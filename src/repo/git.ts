import { spawn } from 'node:child_process'
import { KnosError } from '../errors'
import { findProgram } from '../programs'
import type { Repo } from './find-repo'

/** Left by a git hook or alias, these would point git at another repo than the one knos found. */
const REDIRECTS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/
/** Reading must not run a repo's own programs, or fetch what a partial clone lacks. */
const OVERRIDES = ['-c', 'core.fsmonitor=false', '-c', 'protocol.allow=never', '--no-optional-locks']

/** Runs git and yields its output as it comes. Leaving the loop early ends the process. */
export async function* streamGit(
  repo: Repo,
  args: readonly string[],
  input: string = '',
): AsyncGenerator<Buffer> {
  const env = Object.fromEntries(Object.entries(repo.env).filter(([name]) => !REDIRECTS.test(name)))
  const program = findProgram({ env, platform: process.platform }, 'git')
  if (!program)
    throw new KnosError('no_git', 'git is not installed, or not on PATH.', {
      hint: 'Install git 2.31 or later.',
    })
  const child = spawn(program, [...OVERRIDES, ...args], {
    cwd: repo.root,
    env: { ...env, GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0' },
    windowsHide: true,
  })
  let complaint = ''
  child.stderr.on('data', (data: Buffer) => {
    complaint = (complaint + data).slice(-2000)
  })
  const ended = new Promise<number | Error | null>((resolve) =>
    child.on('close', resolve).on('error', resolve),
  )
  // If git stops reading early, its exit code says why.
  child.stdin.on('error', () => {}).end(input)
  try {
    yield* child.stdout as AsyncIterable<Buffer>
    const outcome = await ended
    if (outcome !== 0) throw gitFailure(args, outcome, complaint)
  } finally {
    child.kill()
  }
}

/** Runs git and returns its output. */
export async function git(repo: Repo, args: readonly string[], input?: string): Promise<string> {
  const chunks: Buffer[] = []
  for await (const chunk of streamGit(repo, args, input)) chunks.push(chunk)
  return Buffer.concat(chunks).toString()
}

/** Runs git and returns its output split at `separator`. */
export async function gitList(
  repo: Repo,
  args: readonly string[],
  separator: '\n' | '\0',
  input?: string,
): Promise<string[]> {
  return (await git(repo, args, input)).split(separator).filter(Boolean)
}

function gitFailure(args: readonly string[], outcome: number | Error | null, complaint: string): KnosError {
  const lines = complaint.trim().split('\n')
  const reason = lines.find((line) => line.startsWith('fatal:')) ?? lines[0]
  return new KnosError('git_failed', `git ${args[0]} failed: ${reason || outcome}`, {
    hint: 'Check that `git status` works there, with git 2.31 or later.',
  })
}
