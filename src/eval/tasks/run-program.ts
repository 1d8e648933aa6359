import { type ChildProcess, spawn } from 'node:child_process'
import type { Output } from '../../hosts/model/model'
import type { Environment } from '../../machine'
import type { Scratch } from '../scratch'

export type Launch = {
  cwd: string
  env: Environment
  input?: string | undefined
  /** Whether the program is a line for the system's shell. */
  shell?: boolean
  signal: AbortSignal
  guard: Scratch['guard']
}

/** Only the end of a longer output is kept. */
const OUTPUT_CHARACTERS = 20_000_000
/** Time for a client to end the commands that it started in groups of their own. */
const GRACE_MS = 2000

/** Runs a program, and ends whatever it leaves running. When the signal aborts, it is ended and this rejects. */
export async function runProgram(
  program: string,
  args: readonly string[],
  { input = '', signal, guard, ...place }: Launch,
): Promise<Output> {
  signal.throwIfAborted()
  const child = spawn(program, args, { ...place, detached: process.platform !== 'win32', windowsHide: true })
  guard(child.pid)
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const)
    child[name].setEncoding('utf8').on('data', (text: string) => {
      printed[name] = printed[name].length > OUTPUT_CHARACTERS ? text : printed[name] + text
    })
  child.stdin.on('error', () => {}).end(input)

  let lastResort: NodeJS.Timeout | undefined
  const stop = (): void => {
    signalGroup(child, 'SIGTERM')
    lastResort ??= setTimeout(() => {
      signalGroup(child, 'SIGKILL')
      // Something that left the group may still hold these open.
      child.stdout.destroy()
      child.stderr.destroy()
    }, GRACE_MS)
  }
  signal.addEventListener('abort', stop)
  const outcome = await new Promise<number | Error | null>((resolve) =>
    child.on('exit', stop).on('close', resolve).on('error', resolve),
  )
  clearTimeout(lastResort)
  signal.removeEventListener('abort', stop)
  signalGroup(child, 'SIGKILL')
  guard(undefined)
  signal.throwIfAborted()
  return { ...printed, ok: outcome === 0, ...(outcome instanceof Error && { stderr: outcome.message }) }
}

function signalGroup(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (child.pid) process.kill(-child.pid, signal)
  } catch {
    // The group is empty, or this is Windows, which has none.
    child.kill(signal)
  }
}
