import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

export type Environment = Readonly<Record<string, string | undefined>>

/** All that knos takes from its surroundings, passed in so that tests need no sleeps or globals. */
export type Machine = {
  home: string
  env: Environment
  platform: NodeJS.Platform
  /** Milliseconds since the epoch. */
  now: () => number
}

/** Returns the machine this process runs on, with any part replaced. */
export function createMachine(parts: Partial<Machine> = {}): Machine {
  const { env = process.env, platform = process.platform, now = Date.now } = parts
  const home = parts.home ?? ((platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir())
  return { home, env, platform, now }
}

/** Returns the folder that holds every repo's memory. */
export function knosHome({ env, home }: Machine): string {
  return resolve(env.KNOS_HOME || join(home, '.knos'))
}

/** Returns the folder that holds keys, apart from memory so that deleting one spares the other. */
export function keysHome({ env, home }: Machine): string {
  return resolve(env.KNOS_KEYS || join(home, '.knos-keys'))
}
