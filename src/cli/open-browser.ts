import { spawn } from 'node:child_process'
import type { Machine } from '../machine'
import { findProgram } from '../programs'

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
}

/** Opens a URL with `$BROWSER` or the system's opener, and calls `onFailure` if that does not work. */
export function openBrowser({ platform, env }: Machine, url: string, onFailure: () => void): void {
  const [command = 'xdg-open', ...args] = env.BROWSER ? [env.BROWSER] : (OPENERS[platform] ?? [])
  const program = findProgram({ platform, env }, command)
  if (!program) {
    // Later, as any other failure is reported.
    setImmediate(onFailure)
    return
  }
  // Detached, or Ctrl-C would also close a browser that this started.
  spawn(program, [...args, url], { env, stdio: 'ignore', detached: true })
    .once('error', onFailure)
    .once('exit', (code) => code && onFailure())
    .unref()
}
