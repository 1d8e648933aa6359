import { claudeCode } from './claude-code'
import { claudeDesktop } from './claude-desktop'
import { codex } from './codex'
import { cursor } from './cursor'
import { geminiCli } from './gemini-cli'
import type { Host } from './host'
import type { Json } from './json'
import { openCode } from './opencode'
import { vsCode } from './vscode'
import { windsurf } from './windsurf'

/** Every host that knos knows. Adding one is a folder beside these, and a line here. */
export const HOSTS: readonly Host[] = [
  claudeCode,
  codex,
  cursor,
  geminiCli,
  openCode,
  claudeDesktop,
  vsCode,
  windsurf,
]

/** Returns the host with this id or name, in any case, or with this first word: `claude` is Claude Code. */
export function hostNamed(typed: string): Host | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z]/g, '')
  return HOSTS.find(({ id, aliases = [] }) =>
    [id, id.replace(/-.*/, ''), ...aliases].map(plain).includes(plain(typed)),
  )
}

/** Returns the host that gives this name in an MCP handshake. */
export function hostOfClient(clientName: string): Host | undefined {
  return HOSTS.find((host) => host.clientName.test(clientName))
}

/** Returns the host that ran a hook. Others also run Claude Code's, so under that name the payload decides. */
export function hostOfHook(named: string | undefined, payload: Json): Host {
  const host = hostNamed(named ?? '') ?? claudeCode
  return host === claudeCode ? (HOSTS.find(({ hooks }) => hooks?.recognises(payload)) ?? host) : host
}
