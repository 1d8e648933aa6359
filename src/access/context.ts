import { resolve } from 'node:path'
import { KnosError } from '../errors'
import { createMachine, type Machine } from '../machine'
import { Stores, type Workspace } from '../project/projects'
import { findRepo } from '../repo/find-repo'
import type { Progress } from '../sources/source'
import type { Holder } from '../store/memory/claims'
import { SECOND } from '../text/time'

/** Who is asking. The door decides this; no argument can. */
export type Caller = { kind: 'owner' } | { kind: 'agent'; agent: Holder } | Teammate

/** Somebody on another machine, whose address a signature has proved. */
export type Teammate = {
  kind: 'teammate'
  address: `0x${string}`
  /** The wallet that they signed in to. Only its shares count. */
  owner: `0x${string}`
  /** The one network on which the address is proved, for a contract wallet. */
  onlyOn?: string | undefined
  /** The name of the one shared repo to read. Without it, all are read. */
  repo?: string | undefined
  /** Told of each audit entry, for the receipt. */
  onJournalled?: (entry: { hash: `0x${string}`; blockNumber: number | null }) => void
}

/** A server's `lookEvery`: one busy caller must not make every question scan the worktree. */
export const SERVER_LOOK_EVERY_MS = 2 * SECOND

/** What every action runs in. Spread it to act in another folder or for another caller. */
export type Context = {
  machine: Machine
  cwd: string
  caller: Caller
  stores: Stores
  /** How long a look for changes stays good, in ms: 0 for a command, more for a server. */
  lookEvery: number
  onProgress: (progress: Progress) => void
  /** Something that the person should know, apart from the result. */
  onNotice: (notice: string) => void
  /** Closes the databases. */
  close: () => void
}

export type CreateContextOptions = Partial<
  Pick<Context, 'cwd' | 'caller' | 'lookEvery' | 'onProgress' | 'onNotice'>
> & {
  machine?: Partial<Machine>
}

/** Returns a context: by default the owner's, in the current folder, on this machine. */
export function createContext(options: CreateContextOptions = {}): Context {
  const {
    cwd = '.',
    caller = { kind: 'owner' },
    lookEvery = 0,
    onProgress = () => {},
    onNotice = () => {},
  } = options
  const machine = createMachine(options.machine)
  const stores = new Stores(machine)
  return {
    machine,
    cwd: resolve(cwd),
    caller,
    stores,
    lookEvery,
    onProgress,
    onNotice,
    close: () => stores.close(),
  }
}

/** Returns the workspace of the repo that the context stands in, making its memory on first use. */
export function workspaceOf({ machine, cwd, stores }: Context): Workspace {
  return stores.workspace(findRepo(machine, cwd))
}

/** Throws unless the caller is the person at this machine. */
export function requireOwner({ caller }: Context, what: string): void {
  if (caller.kind !== 'owner')
    throw new KnosError('owner_only', `Only a person can ${what}.`, { hint: 'Ask them to run it.' })
}
