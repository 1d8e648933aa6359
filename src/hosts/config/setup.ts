import type { Json } from '../json'

/** Where this copy of knos and its Node are. The paths are absolute, because desktop apps lack the shell's PATH. */
export type Launcher = {
  node: string
  script: string
  /** Where memory and keys are, if not in their usual places. Some hosts pass on no variables. */
  env: Readonly<Record<string, string>>
  platform: NodeJS.Platform
}

/** `json` is strict, `json+comments` still forbids a trailing comma, and `jsonc` allows both. */
export type JsonSyntax = 'json' | 'json+comments' | 'jsonc'

/** What a host runs its hooks in. `user` is `$SHELL`. On Windows it is PowerShell, unless `gitBash` finds one. */
export type HookShell = { posix: 'sh' | 'bash' | 'user'; gitBash?: true }

/** One thing that knos adds to one of a host's files. */
export type Addition =
  | { kind: 'server'; file: string; syntax: JsonSyntax | 'toml'; key: string; entry: Json }
  | {
      kind: 'hooks'
      file: string
      syntax: JsonSyntax
      events: Readonly<Record<string, Json>>
      version?: number
      shell: HookShell
    }
  | { kind: 'plugin'; file: string; text: string; runs: readonly string[] }
  | { kind: 'skill' | 'launcher'; file: string; text: string }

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

/** Returns a hook in the nesting that Claude Code, Codex and Gemini CLI share. */
export function hookGroup(command: string, timeout?: number, matcher?: string): Json {
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', command, ...(timeout && { timeout }) }] }
}
