import { call } from '../../api'
import { h } from '../../dom'
import { button, field } from '../../parts/controls'
import { empty, prose } from '../../parts/states'
import { textInput } from '../sharing/share-form'
import { transactionDialog } from './transaction-dialog'

/** Returns what a team is for, and the two ways into one. */
export function noTeam(onChange: () => void): HTMLElement {
  return empty(
    'team',
    'You are in no team',
    "In a team, what one person's agent learns reaches everybody else's. Nothing of a repo leaves this machine until you share it.",
    button('Start a team…', () => createDialog(onChange), { class: 'primary', 'aria-keyshortcuts': 'n' }),
    h(
      'p',
      { class: 'join' },
      prose('If you were sent an invite, run `knos join <code>`, then open this page again.'),
    ),
  )
}

async function createDialog(onChange: () => void): Promise<void> {
  const network = await call('networkName', {})
  const [name, own] = [textInput('', 'acme', true), textInput('', 'Your user name')]
  transactionDialog({
    title: 'Start a team',
    fields: [
      h('div', { class: 'fields' }, field("The team's name", name), field('Your name in it', own)),
      h(
        'p',
        { class: 'soft' },
        prose(
          'You will be its admin, and this machine its hub. Yours is the only wallet that needs funds: `knos wallet` shows it.',
        ),
      ),
    ],
    label: `Start it on ${network}`,
    send: (watcher) => call('createTeam', { name: name.value, as: own.value.trim() || undefined }, watcher),
    describe: ({ team }) => ({
      headline: `Started ${team}.`,
      more: h(
        'p',
        {},
        prose('Now start `knos serve`, and keep it running. Then invite people, and share a folder.'),
      ),
    }),
    onChange,
  })
}
