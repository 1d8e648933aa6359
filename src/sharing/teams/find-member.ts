import { parseAddress } from '../../chain/address'
import type { Invite } from '../../chain/teams/read-invites'
import type { Named, Roster } from '../../chain/teams/read-roster'
import { KnosError } from '../../errors'
import { findKnown } from '../known-people'
import type { Team } from './team-records'

/** Returns a name as it was typed, or an address once it has been checked. */
export function parseWho(typed: string): string {
  return /^\s*0x/i.test(typed) ? parseAddress(typed) : typed
}

/** Returns the member, hub or expired member whom `who` means, in that order. Throws if it means two. */
export function findMember({ members, hub, expired }: Roster, who: string): Named | undefined {
  const groups: Named[][] = [members, hub ? [hub] : [], expired]
  const found = groups.map((group) => findKnown(group, who)).find(({ length }) => length > 0) ?? []
  if (found.length <= 1) return found[0]
  throw new KnosError('ambiguous_name', `More than one member is called ${found[0]?.name}.`, {
    hint: `Give an address instead: ${found.map(({ address }) => address).join(' or ')}.`,
  })
}

/** Returns the unused invites that have this name, or a key with this address. */
export function findInvites<Some extends Pick<Invite, 'key' | 'name'>>(
  invites: readonly Some[],
  who: string,
): Some[] {
  return invites.filter(({ key, name }) => findKnown([{ address: key, name }], who).length > 0)
}

/** Returns the error for a name that means nobody in a team. What was typed could be anything, and is left out. */
export function nobodyCalled({ name }: Team): KnosError {
  return new KnosError('not_member', `${name} has no member of that name or address.`, {
    hint: 'Run `knos team` to list the members and invites.',
  })
}
