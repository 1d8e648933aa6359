import type { Role } from '../../chain/teams/roles'
import type { Sent } from '../../sharing/on-chain'
import type { TeamView } from '../../sharing/teams/team-view'
import type { Style } from '../terminal'
import { indent, lines } from './layout'
import { facts, sentRows } from './sharing'

/** Returns what a command did to a team, and below it where that landed. */
export function withReceipt(
  said: string,
  sent: TeamView & Sent,
  style: Style,
  rows: [string, string | null][] = [],
): string {
  return lines(said, indent(facts([...rows, ...sentRows(sent)], style)))
}

/** Returns "a writer until 2027-01-08T09:00:00Z". */
export function roleAndTerm(role: Role, expiresAt: string | null): string {
  const article = { reader: 'a', writer: 'a', admin: 'an', hub: 'the' }[role]
  return `${article} ${role}${expiresAt ? ` until ${expiresAt}` : ''}`
}
