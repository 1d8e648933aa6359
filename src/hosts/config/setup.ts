import type { Json } from '../json'

/** How a host starts this copy of knos. The paths are absolute, because desktop apps lack the shell's PATH. */
export type Launcher = {
  node: string
  script: string
  /** Where memory and keys are, if not in their usual places. Some hosts pass on no variables. */
  env: Readonly<Record<string, string>>
  platform: NodeJS.Platform
}

/** `json` is strict, `json+comments` still forbids a trailing comma, and `jsonc` allows both. */
export type JsonSyntax = 'json' | 'json+comments' | 'jsonc'

/** One thing that knos adds to one of a host's files. */
export type Addition =
  | { kind: 'server'; file: string; syntax: JsonSyntax | 'toml'; key: string; entry: Json }
  | {
      kind: 'hooks'
      file: string
      syntax: JsonSyntax
      events: Readonly<Record<string, Json>>
      version?: number
    }
  | { kind: 'skill' | 'plugin'; file: string; text: string }

/** What connecting a host means. */
export type Setup = {
  /** The host is installed if one of these paths exists, or its program is on the PATH. */
  signs: readonly string[]
  program?: string
  additions: readonly Addition[]
  /** What the person must still do afterwards. */
  steps: readonly string[]
  /** The JSON setting, and its value, that turns all of the host's hooks off. */
  hooksOff?: { file: string; setting: string; value: boolean }
  /** Returns any other reason why the host would ignore knos although it is connected. */
  obstacle?: () => Obstacle | undefined
}

export type Obstacle = { reason: string; fix: string }

/** How long a host should wait for a hook. knos gives up sooner by itself. */
export const HOOK_TIMEOUT_SECONDS = 5

/** Returns the MCP entry that most hosts take. */
export function serverEntry({ node, script, env }: Launcher): Json {
  return { command: node, args: [script, 'mcp'], ...(Object.keys(env).length > 0 && { env }) }
}

/** Returns the program and arguments that run a host's hook. */
export function hookArguments({ node, script, env }: Launcher, host: string): string[] {
  return [node, script, 'hook', host, ...(env.KNOS_HOME ? ['--home', env.KNOS_HOME] : [])]
}

/** Returns the shell command that runs a host's hook. */
export function hookCommand(launcher: Launcher, host: string): string {
  const quote = (word: string): string => {
    // Forward slashes mean the same to cmd, PowerShell and Git Bash.
    const spelled = launcher.platform === 'win32' ? word.replaceAll('\\', '/') : word
    if (/^[\w@+:./-]+$/.test(spelled)) return spelled
    return launcher.platform === 'win32' ? `"${spelled}"` : `'${spelled.replaceAll("'", "'\\''")}'`
  }
  return hookArguments(launcher, host).map(quote).join(' ')
}

/** Returns whether a shell command runs the hook of any copy of knos. */
export function isHookCommand(command: string): boolean {
  return /(?:^|[\\/\s'"])knos(?:\.js)?['"]? hook(?: |$)/.test(command)
}

/** Returns a hook in the nesting that Claude Code, Codex and Gemini CLI share. */
export function hookGroup(command: string, timeout?: number, matcher?: string): Json {
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', command, ...(timeout && { timeout }) }] }
}
