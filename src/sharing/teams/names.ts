import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import { withEveryProject } from '../../project/every-project'
import { listShares } from '../../store/access/shares'
import { isNickname } from '../../text/nickname'
import type { Person } from '../known-people'
import { findKnown, fold, readersOf } from '../known-people'
import { listPeers } from '../machine-database'
import type { Team } from './team-records'

/** `from`, `on_behalf_of` and `--scope` give these a meaning of their own. */
const RESERVED = ['team', 'me', 'personal']
const LONGEST_STEM = 36

/** Returns whether text can name a team or a member. */
export function isFitName(text: string): boolean {
  return isNickname(text) && !RESERVED.includes(fold(text))
}

/** Returns a name for a team or a member. Throws unless it is well formed. */
export function parseName(typed: string, what: 'team' | 'member'): string {
  const name = typed.trim().normalize('NFKC')
  if (isFitName(name)) return name
  throw new KnosError('bad_name', `That cannot be the name of a ${what}.`, {
    hint: 'Use up to 40 letters, digits and dashes. It must not look like an address or an ENS name, or be "team", "me" or "personal".',
  })
}

/** Returns the people whom this machine knows by name, apart from its teams: readers in any repo, and joined owners. */
export async function namedPeople(machine: Machine): Promise<Person[]> {
  const readers = await withEveryProject(machine, (projects) =>
    projects.flatMap(({ access }) => readersOf(listShares(access))),
  )
  return [...readers, ...listPeers(machine).map(({ owner, name }) => ({ address: owner, name }))]
}

/** What a team's name must not also mean. `address` is the team's own, where that is known. */
export type Rivals = { people: readonly Person[]; teams: readonly Team[]; address?: string }

/** Throws if a name for a team already means somebody, or another team. */
export function requireFreeName(name: string, rivals: Rivals): void {
  const taken = holderOf(name, rivals)
  if (!taken) return
  throw new KnosError('name_taken', `${name} already means ${taken.address} on this machine.`, {
    hint: 'Choose another name for the team.',
  })
}

/** Returns the name if it is free, and otherwise the first free one of name-2, name-3 and so on. */
export function freeName(name: string, rivals: Rivals): string {
  let free = name
  for (let count = 2; holderOf(free, rivals) || RESERVED.includes(fold(free)); count++)
    free = `${[...name].slice(0, LONGEST_STEM).join('')}-${count}`
  return free
}

function holderOf(name: string, { people, teams, address }: Rivals): Person | undefined {
  // A share with the team itself is stored under its name, and is no rival.
  const others = people.filter((person) => person.address !== address)
  return findKnown([...others, ...teams, ...teams.flatMap(({ members }) => members)], name)[0]
}
