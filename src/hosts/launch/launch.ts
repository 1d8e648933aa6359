import { join } from 'node:path'
import type { Addition, Launcher } from '../config/setup'
import { quotePosix, quoteWindows } from './quote'
import { launcherScript } from './script'

/** The ways in which one host starts knos. */
export type Launch = {
  /** The MCP entry that most hosts take. */
  server: { command: string; args: string[]; env?: Launcher['env'] }
  /** The hook, as a program and its arguments. */
  hookArguments: string[]
  /** The hook, as a shell command that still succeeds when Node, knos or the launcher has gone. */
  hookCommand: string
  /** What must be written for these to work. */
  files: Addition[]
}

/** How a host's hooks depart from the usual. */
export type HookHabits = {
  /** It takes an empty reply for a denial. */
  needsJson?: boolean
  /** It is told of a denial by exit code 2. */
  deniesByExit?: boolean
}

/** Returns how a host starts knos. The launcher goes in the host's own folder, so deleting the memory spares it. */
export function launchFrom(
  folder: string,
  launcher: Launcher,
  host: string,
  habits: HookHabits = {},
): Launch {
  const { node, script, env, platform } = launcher
  const hook = ['hook', host, ...(env.KNOS_HOME ? ['--home', env.KNOS_HOME] : [])]
  const through = (command: string, file: string): Pick<Launch, 'server' | 'hookArguments'> => ({
    server: { command, args: [file, 'mcp'], ...(Object.keys(env).length > 0 && { env }) },
    hookArguments: [command, file, ...hook],
  })
  if (platform === 'win32')
    return { ...through(node, script), hookCommand: onWindows([node, script, ...hook], habits), files: [] }
  const file = join(folder, 'knos.sh')
  // One simple command means the same in every shell, and however the host attaches its input.
  const command = ['/bin/sh', '-c', '[ -r "$0" ] && . "$0"; echo {}', file, ...hook]
  return {
    ...through('/bin/sh', file),
    hookCommand: command.map(quotePosix).join(' '),
    files: [{ kind: 'launcher', file, text: launcherScript(launcher, habits.deniesByExit ?? false) }],
  }
}

/** Without habits this is also Git Bash, which Claude Code prefers. Windows PowerShell 5.1 has no `||`. */
function onWindows(words: readonly string[], { needsJson, deniesByExit }: HookHabits): string {
  return [
    words.map(quoteWindows).join(' '),
    ...(needsJson ? ["if ($LASTEXITCODE -ne 0) { '{}' }"] : []),
    ...(deniesByExit ? ['if ($LASTEXITCODE -eq 2) { exit 2 }'] : []),
    'exit 0',
  ].join('; ')
}
