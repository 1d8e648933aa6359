import { type Child, fill, h } from '../../dom'
import { button, form } from '../../parts/controls'
import { openDialog } from '../../parts/dialog'
import { type Sending, showSending } from '../sharing/sending'

export type TransactionDialog<Result> = Pick<Sending<Result>, 'send' | 'describe'> & {
  title: string
  fields: Child
  /** What the button that sends it says. */
  label: Child
  /** Called whether it landed or not, as one that failed here may still be mined. */
  onChange: () => void
}

/** Asks for what one change to a team needs, sends it, and shows how that goes. */
export function transactionDialog<Result extends object>(dialog: TransactionDialog<Result>): void {
  const { title, fields, label, send, describe, onChange } = dialog
  openDialog(title, (close) => {
    const sending: Sending<Result> = {
      start: 'Asking the chain',
      send: (watcher) => send(watcher).finally(onChange),
      describe,
      close,
    }
    const body = form('stack', () => showSending(body, sending))
    const actions = h(
      'div',
      { class: 'actions' },
      button('Cancel', close),
      h('button', { class: 'button primary' }, label),
    )
    fill(body, fields, actions)
      .querySelector('input, select, textarea, button')
      ?.setAttribute('autofocus', '')
    return body
  })
}
