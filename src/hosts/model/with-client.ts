import { type ChildProcess, spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Environment, Machine } from '../../machine'
import { type Client, type Output, SEALED_VARIABLE } from './model'

/** Far more than any answer, or Codex's list of models. */
const OUTPUT_CHARACTERS = 20_000_000

type Launch = { cwd: string; env: Environment; input: string; signal: AbortSignal }

/** Runs `work` with a program as its client. When the signal aborts, the program is ended and `run` rejects. */
export async function withClient<Result>(
  machine: Machine,
  program: string,
  signal: AbortSignal,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'knos-call-'))
  const sealed = { ...machine.env, PWD: folder, [SEALED_VARIABLE]: '1' }
  try {
    return await work({
      machine,
      folder,
      run: (args, { input = '', env } = {}) =>
        runToEnd(program, args, { cwd: folder, env: { ...sealed, ...env }, input, signal }),
    })
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
  }
}

function runToEnd(
  program: string,
  args: readonly string[],
  { input, signal, ...place }: Launch,
): Promise<Output> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    // In a process group of its own, because the program on the PATH is often a wrapper around the real one.
    const child = spawn(program, args, {
      ...place,
      detached: process.platform !== 'win32',
      windowsHide: true,
    })
    const output = { stdout: '', stderr: '' }
    const stop = (): void => endGroup(child)
    signal.addEventListener('abort', stop)
    for (const name of ['stdout', 'stderr'] as const)
      child[name].setEncoding('utf8').on('data', (text: string) => {
        output[name] += text
        if (output[name].length > OUTPUT_CHARACTERS) stop()
      })
    child.on('error', (error) => resolve({ ok: false, stdout: '', stderr: error.message }))
    child.on('close', (code) => {
      signal.removeEventListener('abort', stop)
      if (signal.aborted) reject(signal.reason)
      else resolve({ ok: code === 0, ...output })
    })
    child.stdin.on('error', () => {}).end(input)
  })
}

function endGroup(child: ChildProcess): void {
  try {
    if (child.pid) process.kill(-child.pid, 'SIGKILL')
  } catch {
    // Windows has no groups.
    child.kill('SIGKILL')
  }
  // Something that left the group may still hold these open.
  child.stdout?.destroy()
  child.stderr?.destroy()
}
