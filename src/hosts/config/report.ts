import { KnosError, toKnosError } from '../../errors'
import type { Host } from '../host'
import { HOSTS, hostNamed } from '../hosts'
import { alters, type Change } from './changes'
import type { Addition } from './setup'

/** What was done, or would be done, to one of a host's files. */
export type FileReport = {
  path: string
  /** What knos keeps in it. */
  holds: Addition['kind'][]
  change: 'create' | 'edit' | 'delete' | 'none'
  backup?: string
}

export type Problem = { message: string; hint: string }

/** Returns the hosts that were named, or all of them. Throws for a name that is not a host's. */
export function chooseHosts(names: readonly string[]): readonly Host[] {
  const chosen = names
    .flatMap((name) => name.split(','))
    .map((name) => {
      const host = hostNamed(name)
      if (host) return host
      throw new KnosError('unknown_host', `"${name}" is not a host that knos knows.`, {
        hint: `Name any of: ${HOSTS.map(({ id }) => id).join(', ')}.`,
      })
    })
  return chosen.length > 0 ? [...new Set(chosen)] : HOSTS
}

export function reportOn(change: Change, backup?: string): FileReport {
  const kind = change.before ? (change.after ? 'edit' : 'delete') : 'create'
  return {
    path: change.file,
    holds: change.holds,
    change: alters(change) ? kind : 'none',
    ...(backup && { backup }),
  }
}

export function problemOf(error: unknown): Problem {
  const { message, hint } = toKnosError(error)
  return { message, hint }
}
