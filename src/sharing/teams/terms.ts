import { canExpire, ROLES, type Role } from '../../chain/teams/roles'
import { KnosError } from '../../errors'
import { oneLine } from '../../text/phrases'
import { SECOND } from '../../text/time'
import { fold } from '../known-people'
import { toLifetime } from '../terms'

/** Returns the role that was typed. */
export function parseRole(typed: string): Role {
  const role = ROLES.find((each) => each === fold(typed))
  if (role) return role
  throw new KnosError('bad_role', `"${oneLine(typed, 30)}" is not a role.`, {
    hint: `Use one of: ${ROLES.join(', ')}.`,
  })
}

/** Returns the seconds that a membership lasts: null for "never", and undefined if nothing was typed. */
export function parseTerm(typed: string | undefined): number | null | undefined {
  if (typed === undefined) return undefined
  const lasts = toLifetime(typed)
  return typeof lasts === 'number' ? Math.ceil(lasts / SECOND) : null
}

/** Throws unless a role can have these terms. */
export function checkTerms(role: Role, { expires, limited }: { expires: boolean; limited: boolean }): void {
  if (expires && !canExpire(role))
    throw new KnosError('bad_terms', `The role ${role} never expires.`, { hint: 'Leave out --for.' })
  if (limited && role !== 'reader')
    throw new KnosError('bad_terms', 'Only a reader can be limited to folders.', {
      hint: 'Use --role reader, or leave out --only.',
    })
}
