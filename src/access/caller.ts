import type { Holder } from '../store/memory/claims'

/** Who is asking. The entry point decides this; no argument can. */
export type Caller = { kind: 'owner' } | { kind: 'agent'; agent: Holder } | Teammate

/** Somebody on another machine, whose address an authenticator has proved. */
export type Teammate = {
  kind: 'teammate'
  address: `0x${string}`
  /** The wallet that they signed in to. Only its shares count. */
  owner: `0x${string}`
  /** The one network on which the address is proved, for a contract wallet. */
  onlyOn?: string | undefined
  /** The name of the one shared repo to read. Without it, all are read. */
  repo?: string | undefined
  /** The OAuth client that asks in their name, as the audit trail calls it. No knos stands between it and the reply. */
  client?: string | undefined
  /** On a hub: the team that is read. */
  team?: TeamRead
  /** Told of each audit entry, for the receipt. */
  onJournalled?: (entry: { hash: `0x${string}`; blockNumber: number | null }) => void
}

export type TeamRead = {
  address: `0x${string}`
  /** The folders that the member says they are limited to. It counts only if the chain has its hash. */
  only?: { repo: string; root: string; folders: string[]; salt: `0x${string}` } | undefined
  /** Those of the one repo to read. */
  marks?: readonly string[] | undefined
}

export type LocalCaller = Exclude<Caller, Teammate>

export const PERSON: Holder = { id: 'person', name: 'the person at the command line' }

/** Returns who the caller is, as far as claims go. */
export function holderOf(caller: LocalCaller): Holder {
  return caller.kind === 'agent' ? caller.agent : PERSON
}

/** Returns the name under which the journal keeps what the caller writes. */
export function authorOf(caller: LocalCaller): string {
  return caller.kind === 'agent' ? caller.agent.name : 'owner'
}
