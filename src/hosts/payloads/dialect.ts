import type { Json } from '../json'

/** What a host is telling knos. */
export type HookCall = {
  event: 'start' | 'edit' | 'end' | 'other'
  /** The host's id for the conversation, or ''. */
  conversation: string
  /** Where the agent is working, or '' if the host does not say. */
  directory: string
  /** The files about to be edited. */
  paths: string[]
  /** At a start: the host's server may still know the conversation by an older id. */
  isSwitch?: boolean
}

/** How a hook's process should end. */
export type HookReply = { stdout?: string; stderr?: string; exitCode?: number }

/** How one host talks to its hooks. */
export type HookDialect = {
  /** Returns whether only this host could have sent the payload. Some hosts run another's hooks. */
  recognises: (payload: Json) => boolean
  /** One process starts both the hooks and the MCP server, so they can be matched by their parent. */
  sharesParent: boolean
  parse: (payload: Json) => HookCall
  /** Returns the reply that adds text to the model's context, for a host that allows it. */
  inform?: (text: string) => HookReply
  deny: (reason: string) => HookReply
  /** The reply that leaves the decision to the host. */
  pass: HookReply
}

/** The event that `doctor` sends. A hook fails open, so only an answer shows that it reaches knos. */
export const PROBE_EVENT = 'KnosDoctor'

/** Returns a reply of one JSON document. */
export function jsonReply(document: Json): HookReply {
  return { stdout: `${JSON.stringify(document)}\n` }
}
