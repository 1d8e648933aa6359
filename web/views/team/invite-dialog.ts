import type { InviteToTeamResult } from '../../../src/actions/teams/invite-to-team'
import type { TeamView } from '../../../src/sharing/teams/team-view'
import { call } from '../../api'
import { type Child, h } from '../../dom'
import { field } from '../../parts/controls'
import { warning } from '../../parts/states'
import { copyable } from '../sharing/sending'
import { textInput } from '../sharing/share-form'
import { roleFields } from './role-fields'
import { transactionDialog } from './transaction-dialog'

/** Makes invites. A code is a credential, so it is in this dialog alone, and goes when that is closed. */
export function inviteDialog({ team, address, network }: TeamView, onChange: () => void): void {
  const names = textInput('', 'bob, cy', true)
  const folders = textInput('', 'All that is shared')
  const { fields, role, duration } = roleFields('writer', 'No expiry')
  const limit = h(
    'div',
    { hidden: true },
    field('Only these folders', folders, 'Of this repo, with commas between them.'),
  )
  role.addEventListener('input', () => {
    limit.hidden = role.value !== 'reader'
  })
  const listed = (text: string, between: RegExp): string[] =>
    text
      .split(between)
      .map((each) => each.trim())
      .filter(Boolean)
  transactionDialog({
    title: `Invite to ${team}`,
    fields: [
      field('Names', names, 'Each gets a code, and a little ETH from your wallet for their fees.'),
      fields,
      limit,
    ],
    label: `Invite on ${network}`,
    send(watcher): Promise<InviteToTeamResult> {
      const only = limit.hidden || !folders.value.trim() ? undefined : listed(folders.value, /,/)
      const terms = { role: role.value, duration: duration(), only }
      return call('inviteToTeam', { team: address, names: listed(names.value, /[\s,]/), ...terms }, watcher)
    },
    describe: ({ invites }) => ({
      headline: `Invited ${invites.map(({ name }) => name).join(', ')} to ${team}.`,
      more: [
        invites.map(codeOf),
        warning(
          'Copy each line now, and send it privately: it admits whoever uses it first, and lapses in seven days. This page keeps no code. If you lose one, invite that name again on the same terms.',
        ),
      ],
    }),
    onChange,
  })
}

function codeOf({ name, role, code, repeated }: InviteToTeamResult['invites'][number]): Child {
  return h(
    'div',
    { class: 'grow' },
    h('p', {}, h('b', {}, name), `, as ${role}`, repeated && ' (the same code as before)'),
    copyable(`knos join ${code}`),
  )
}
