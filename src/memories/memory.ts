import type { View } from '../access/view'
import type { Reply } from '../reply'

/** Somewhere that a question can be put: this machine's memory, a granted part of it, or another machine's. */
export type Memory = {
  /** Catches up if need be, and returns the reply. Every implementation passes test/memories/. */
  answer<Result extends Reply>(query: Query<Result>): Promise<Result | Reply>
}

export type Query<Result extends Reply = Reply> = {
  tool: 'search' | 'read' | 'about' | 'route'
  /** The question, ref, thing or goal. */
  subject: string
  /** The question or goal in other words. */
  also?: readonly string[] | undefined
  /** The tool's other MCP arguments, for a query that is passed on to another machine. */
  extra?: Record<string, string | number | undefined>
  /** A search's filters, which a hub takes and an owner does not. */
  narrowing?: { sources?: string[] | undefined; path?: string | undefined; since?: string | undefined }
  /** A reason to be answered although another agent holds the work. */
  override?: string | undefined
  /** Builds the reply from the view alone. It only reads, and may run more than once. */
  answer: (view: View) => Result | Promise<Result>
  /** The paths that a reply speaks of, beyond those of its answers. */
  pathsOf?: (reply: Result) => string[]
}

/** A memory, with what its answers say of where they are from. */
export type NamedMemory = {
  memory: Memory
  /** The repo, for a reader who stands in none. */
  repo?: string
  /** The person, for another machine's memory. */
  owner?: { address: string; name: string }
}

/** Who a query is for and where it goes, as every reading action takes it. */
export type ReadRoute = Pick<Query, 'override'> & {
  /** An address: answer with only what it was granted. One's own, or "me", asks every joined owner. */
  onBehalfOf?: string | undefined
  /** A joined owner or a team: ask only them. `team` asks every team. */
  from?: string | undefined
}

/** Returns whether `onBehalfOf` is the word for the caller's own wallet. */
export function isMe(onBehalfOf: string): boolean {
  return onBehalfOf.trim().toLowerCase() === 'me'
}
