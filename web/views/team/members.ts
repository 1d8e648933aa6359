import type { TeamRosterResult } from '../../../src/actions/teams/team-roster'
import { type Child, h } from '../../dom'
import { button } from '../../parts/controls'
import { badge, count, rows, section } from '../../parts/layout'
import { expiry, explorerLink, moment, person } from '../sharing/standing'
import { removeDialog, roleDialog, withdrawDialog } from './member-dialogs'

/** Returns who is in a team, who has expired and who is invited. An admin can change each. */
export function membersSection(
  roster: TeamRosterResult,
  wallet: string | null,
  onChange: () => void,
): HTMLElement {
  const { team, network, contractUrl, members, expired, invites, hub } = roster
  const who = (address: string, name: string | null, ...marks: Child[]): Child =>
    h('div', { class: 'grow who' }, person(address, name, marks.some(Boolean) && marks))
  const controls = (name: string, key: string, all: Record<string, () => void>): Child =>
    roster.role === 'admin' &&
    h(
      'div',
      { class: 'controls' },
      Object.entries(all).map(([label, open]) =>
        button(`${label}…`, open, {
          class: 'quiet',
          'aria-label': `${label} ${name}`,
          'data-key': `${label}:${key}`,
        }),
      ),
    )

  const present = members.map((member): Child => {
    const { address, name, role, expiresAt, limited } = member
    return [
      who(address, name, address === wallet && h('small', {}, 'you')),
      h(
        'div',
        { class: 'lasting' },
        badge(limited ? `${role}, some folders` : role, role === 'admin' ? 'accent' : 'plain'),
        role !== 'hub' && address === hub?.address && badge('hub'),
        expiry(expiresAt),
      ),
      controls(name ?? address, address, {
        Change: () => roleDialog(roster, member, onChange),
        Remove: () => removeDialog(roster, member, onChange),
      }),
    ]
  })
  const past = expired.map((member): Child => {
    const { address, name, expiresAt } = member
    return [
      who(address, name),
      h(
        'div',
        { class: 'lasting' },
        badge('expired', 'warn'),
        expiresAt && h('small', {}, moment(expiresAt)),
      ),
      controls(name ?? address, address, {
        Renew: () => roleDialog(roster, member, onChange),
        Remove: () => removeDialog(roster, member, onChange),
      }),
    ]
  })
  const invited = invites.map((invite): Child => {
    const { key, name, role, lapsed, lapsesAt } = invite
    return [
      h(
        'div',
        { class: 'grow who' },
        h('div', {}, h('b', {}, name ?? key), ' ', h('small', {}, 'has not joined')),
      ),
      h(
        'div',
        { class: 'lasting' },
        badge(`invited as ${role}`, 'warn'),
        lapsed ? h('small', {}, 'lapsed') : expiry(lapsesAt),
      ),
      controls(name ?? key, key, { Withdraw: () => withdrawDialog(roster, invite, onChange) }),
    ]
  })
  return section(
    `Members of ${team}`,
    [count(members.length), badge(network), explorerLink(contractUrl, 'Contract')],
    rows([...present, ...past, ...invited], (row) => row, undefined),
  )
}
