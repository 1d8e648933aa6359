import type { Sent } from '../../../src/sharing/on-chain'
import { grouped } from '../../../src/text/phrases'
import type { Watcher } from '../../api'
import { type Child, fill, h } from '../../dom'
import { button } from '../../parts/controls'
import { icon } from '../../parts/icon'
import { problem, prose, warning } from '../../parts/states'
import { toast, toastFailure } from '../../parts/toast'
import { explorerLink } from './standing'

export type Sending<Result> = {
  /** The first step, shown until the action reports another. */
  start: string
  send: (watcher: Watcher) => Promise<Result>
  /** What to say besides the transaction. */
  describe: (result: Result) => { headline: string; more?: Child }
  close: () => void
}

/** Puts a transaction's steps in place of what `body` holds, then its outcome. After a failure one can go back. */
export async function showSending<Result extends object>(
  body: HTMLElement,
  sending: Sending<Result>,
): Promise<void> {
  const { start, send, describe, close } = sending
  const before = [...body.childNodes]
  const steps = h('ol', { class: 'steps', tabIndex: -1, 'aria-live': 'polite' })
  const notices = h('div', { class: 'stack' })
  const addStep = (text: string): void => {
    // "Reading commits: 200" takes the place of "Reading commits: 100".
    const last = steps.lastElementChild
    if (last?.textContent.split(':')[0] === text.split(':')[0]) last?.remove()
    steps.append(h('li', {}, icon('check'), text))
  }
  const finish = (outcome: 'done' | 'failed', content: Child, last: HTMLElement): void => {
    steps.classList.add(outcome)
    fill(body, steps, content, notices, h('div', { class: 'actions' }, last))
    last.focus()
  }
  addStep(start)
  fill(body, steps, notices)
  steps.focus()

  try {
    const result = await send({ onStep: addStep, onNotice: (text) => notices.append(warning(prose(text))) })
    const { headline, more } = describe(result)
    const sent: Partial<Sent> = result
    if (sent.blockNumber !== undefined)
      addStep(
        sent.transaction ? `Confirmed in block ${grouped(sent.blockNumber)}` : 'The chain already agrees',
      )
    finish('done', [receipt(headline, sent), more], button('Done', close, { class: 'primary' }))
    // The dialog may have been closed meanwhile, and the outcome must not pass unseen.
    if (!body.isConnected) toast(headline)
  } catch (error) {
    finish(
      'failed',
      problem(error),
      button('Back', () => fill(body, before).querySelector('button')?.focus()),
    )
    if (!body.isConnected) toastFailure(error)
  }
}

/** Returns a line to pass on, beside a button that copies it. */
export function copyable(line: string): HTMLElement {
  const copy: HTMLElement = button('Copy', () =>
    navigator.clipboard.writeText(line).then(() => fill(copy, 'Copied')),
  )
  return h('div', { class: 'card command' }, h('span', { class: 'mono' }, line), copy)
}

function receipt(headline: string, { transaction, explorerUrl }: Partial<Sent>): HTMLElement {
  const hash = transaction && h('p', { class: 'mono' }, transaction)
  const link = explorerLink(explorerUrl, 'See the transaction')
  return h('div', { class: 'note good' }, icon('check'), h('div', {}, h('b', {}, headline), hash, link))
}
