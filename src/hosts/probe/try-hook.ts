import { execFile } from 'node:child_process'
import { dirname, join } from 'node:path'
import type { Machine } from '../../machine'
import { findProgram } from '../../programs'
import type { ConfiguredHook } from '../config/configured'
import type { HookShell } from '../config/setup'
import { parseObject } from '../json'
import { PROBE_EVENT } from '../payloads/dialect'
import { complaintIn, PROBE_TIMEOUT_MS } from './complaint'

/** Runs a hook as its host would, and returns why it did not reach knos, or undefined if it did. */
export async function tryHook(machine: Machine, hook: ConfiguredHook): Promise<string | undefined> {
  const [name = '', ...args] = 'runs' in hook ? hook.runs : [...shellOn(machine, hook.shell), hook.command]
  const failed = (reason: string): string => `The hook in ${hook.file} does not reach knos (${reason}).`
  const program = findProgram(machine, name)
  if (!program) return failed(`${name} was not found`)
  const options = { cwd: machine.home, env: machine.env, timeout: PROBE_TIMEOUT_MS, windowsHide: true }
  return new Promise((resolve) => {
    const { stdin } = execFile(program, args, options, (error, stdout, stderr) => {
      if (!error && parseObject(stdout)?.knos) resolve(undefined)
      else resolve(failed(complaintIn(stderr) || `it answered "${complaintIn(stdout)}"`))
    })
    stdin?.on('error', () => {}).end(JSON.stringify({ hook_event_name: PROBE_EVENT }))
  })
}

/** Returns the program and arguments that a host puts before a hook's command. */
export function shellOn(machine: Machine, { posix, gitBash }: HookShell): string[] {
  if (machine.platform !== 'win32')
    return [{ sh: '/bin/sh', bash: 'bash', user: machine.env.SHELL || '/bin/sh' }[posix], '-c']
  const bash = gitBash && findGitBash(machine)
  if (bash) return [bash, '-c']
  return [findProgram(machine, 'pwsh') ?? 'powershell', '-NoProfile', '-NonInteractive', '-Command']
}

/** The `bash` on Windows's PATH is usually WSL's, so Git's is found beside git. */
function findGitBash(machine: Machine): string | undefined {
  const git = findProgram(machine, 'git')
  const path = machine.env.CLAUDE_CODE_GIT_BASH_PATH || (git && join(dirname(git), '..', 'bin', 'bash'))
  return path && findProgram(machine, path)
}
