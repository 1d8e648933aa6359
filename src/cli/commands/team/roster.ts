import {
  type TeamRosterParameters,
  type TeamRosterResult,
  teamRoster,
} from '../../../actions/teams/team-roster'
import { type Body, outcome } from '../../command'
import { blocks, section, table } from '../../render/layout'
import { facts, person } from '../../render/sharing'
import type { Style } from '../../terminal'

export const body: Body<TeamRosterParameters> = async ({ context, options }) =>
  outcome(await teamRoster(context, options), render)

function render(roster: TeamRosterResult, style: Style): string {
  const { team, address, network, contractUrl, role, hub } = roster
  const about = [
    ['address', `${address} on ${network}`],
    ['explorer', contractUrl],
    ['hub', hub ? person(hub.address, hub.name) : 'none'],
    ['', hub && (hub.answers ? `answers at ${hub.url}` : style.yellow(hub.trouble ?? ''))],
    ['questions', roster.muted ? 'muted' : null],
    ['you', role ?? style.red(`not in the team; \`knos leave ${team}\` forgets it`)],
  ] as const
  const members = roster.members.map(({ name, address, role, expiresAt, limited }) => [
    name ?? '',
    address,
    limited ? `${role}, some folders` : role,
    expiresAt ? `until ${expiresAt}` : '',
  ])
  const expired = roster.expired.map(({ name, address, expiresAt }) => [
    name ?? '',
    address,
    `since ${expiresAt}`,
  ])
  const invites = roster.invites.map(({ name, key, role, lapsed, lapsesAt }) => [
    name ?? '',
    role,
    lapsed ? `lapsed; \`knos team remove ${key}\` clears it` : `lapses at ${lapsesAt}`,
  ])
  return blocks(
    section(team, facts(about, style), style),
    section('Members', table(members), style),
    section(
      'Shared',
      table(
        roster.shares.map(({ name, owner, repo, folders, syncedAt }) => [
          name ?? owner,
          repo,
          folders.join(', '),
          style.dim(`synced ${syncedAt}`),
        ]),
      ),
      style,
    ),
    section('Expired', table(expired), style),
    section('Invited', table(invites), style),
  )
}
