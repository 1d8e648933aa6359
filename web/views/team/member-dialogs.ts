import type { TeamRosterResult } from '../../../src/actions/teams/team-roster'
import type { Role } from '../../../src/chain/teams/roles'
import type { TeamView } from '../../../src/sharing/teams/team-view'
import { call } from '../../api'
import { h } from '../../dom'
import { checkbox } from '../../parts/controls'
import { warning } from '../../parts/states'
import { moment, person } from '../sharing/standing'
import { roleFields } from './role-fields'
import { transactionDialog } from './transaction-dialog'

/** One who has expired has no role. */
type Member = TeamRosterResult['expired'][number] & { role?: Role }

/** Changes a member's role or term. The term stays as it is unless another is chosen. */
export function roleDialog(team: TeamView, member: Member, onChange: () => void): void {
  const { address, name, expiresAt } = member
  const present = expiresAt ? `Until ${moment(expiresAt)}` : 'No expiry'
  const { fields, role, duration } = roleFields(
    member.role ?? 'reader',
    member.role ? present : undefined,
    expiresAt ? { never: 'No expiry' } : {},
  )
  transactionDialog({
    title: `${member.role ? 'Change' : 'Renew'} ${name ?? 'a member'}`,
    fields: [person(address, name), fields],
    label: `Save on ${team.network}`,
    send: (watcher) =>
      call(
        'setTeamRole',
        { team: team.address, who: address, role: role.value, duration: duration() },
        watcher,
      ),
    describe: (now) => ({
      headline: `${name ?? address} has the role ${now.role}${now.expiresAt ? ` until ${moment(now.expiresAt)}` : ''}.`,
    }),
    onChange,
  })
}

export function removeDialog(team: TeamView, { address, name }: Member, onChange: () => void): void {
  const drop = h('input', { type: 'checkbox' })
  transactionDialog({
    title: `Remove ${name ?? 'a member'} from ${team.team}`,
    fields: [
      person(address, name),
      h(
        'p',
        { class: 'soft' },
        'Their reads end with this transaction. To come back, they need a new invite.',
      ),
      checkbox('Also end what they have shared with the team', drop),
    ],
    label: `Remove on ${team.network}`,
    send: (watcher) =>
      call('removeFromTeam', { team: team.address, who: address, drop: drop.checked }, watcher),
    describe: ({ dropped, wasHub }) => ({
      headline: `${name ?? address} is no longer in ${team.team}.`,
      more: [
        h(
          'p',
          {},
          dropped
            ? 'What they had shared no longer counts.'
            : 'Whatever they shared stays until they unshare it.',
        ),
        wasHub && warning('The team now has no hub. Give a member that role.'),
      ],
    }),
    onChange,
  })
}

export function withdrawDialog(
  team: TeamView,
  { key, name }: TeamRosterResult['invites'][number],
  onChange: () => void,
): void {
  transactionDialog({
    title: `Withdraw the invite of ${name ?? key}`,
    fields: h(
      'p',
      { class: 'soft' },
      'Its code will admit nobody, and its ETH goes back to the wallet that made it.',
    ),
    label: `Withdraw on ${team.network}`,
    send: (watcher) => call('removeFromTeam', { team: team.address, who: key }, watcher),
    describe: ({ member, refunded }) => ({
      headline: member
        ? `The code had just been used, so ${member.address} was removed.`
        : `Withdrew the invite of ${name ?? key}.`,
      more: refunded !== '0' && h('p', {}, `${refunded} ETH came back.`),
    }),
    onChange,
  })
}
