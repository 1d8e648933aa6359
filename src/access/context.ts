import { resolve } from 'node:path'
import { beginClosing } from '../closing'
import { createMachine, type Machine } from '../machine'
import { Projects } from '../project/projects'
import type { Progress } from '../sources/source'
import { SECOND } from '../text/time'
import type { Caller } from './caller'

/** A server's `lookEvery`: one busy caller must not make every question scan the worktree. */
export const SERVER_LOOK_EVERY_MS = 2 * SECOND

/** What every action runs in. Spread it to act in another folder or for another caller. `admit` opens it. */
export type Context = {
  machine: Machine
  cwd: string
  caller: Caller
  /** How long a look for changes stays good, in ms: 0 for a command, more for a server. */
  lookEvery: number
  onProgress: (progress: Progress) => void
  /** Something that the person should know, apart from the result. */
  onNotice: (notice: string) => void
  /** Closes the databases, and any connection to another machine. */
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
  const projects = new Projects(machine)
  const context: Context & { projects: Projects } = {
    machine,
    cwd: resolve(cwd),
    caller,
    projects,
    lookEvery,
    onProgress,
    onNotice,
    close(): void {
      beginClosing(machine)
      projects.close()
    },
  }
  return context
}
