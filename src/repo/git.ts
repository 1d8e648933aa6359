import { spawn } from 'node:child_process'
import type { Repo } from './find-repo'
import { gitCommand, gitFailure } from './git-command'

/** Runs git and yields its output as it comes. Leaving the loop early ends the process. */
export async function* streamGit(
  repo: Repo,
  args: readonly string[],
  input: string = '',
): AsyncGenerator<Buffer> {
  const child = spawn(...gitCommand(repo, args))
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
