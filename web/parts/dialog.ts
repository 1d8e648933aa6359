import { type Child, fill, h } from '../dom'
import { button } from './controls'
import { icon } from './icon'

/** The controls that a person types into. */
const TYPED_IN = 'textarea, input:not([type=checkbox], [type=radio])'

/**
 * Shows a modal dialog. The browser keeps focus inside it, and gives it back afterwards. While it holds typed text,
 * only its content can close it unasked: Esc, the cross and leaving the view all ask first.
 */
export function openDialog(title: string, content: (close: () => void) => Child): void {
  const typedIn = new Set<HTMLInputElement>()
  const question = h('div', { class: 'discard' })
  const close = (): void => dialog.close()
  const withText = (): HTMLElement | undefined =>
    [...typedIn].findLast((field) => dialog.contains(field) && field.value.trim())

  function leave(event?: Event): void {
    event?.preventDefault()
    if (withText()) ask()
    else close()
  }

  function ask(): void {
    const stay = button('Keep editing', goOn)
    const choices = h('div', { class: 'actions' }, button('Discard', close), stay)
    fill(
      question,
      h('div', { class: 'note warn', role: 'alert' }, h('b', {}, 'Discard what you typed?'), choices),
    )
    stay.focus()
  }

  function goOn(): void {
    fill(question)
    withText()?.focus()
  }

  const dialog = h(
    'dialog',
    { 'aria-label': title, oncancel: leave },
    h(
      'header',
      {},
      h('h2', {}, title),
      button(icon('close'), leave, { class: 'quiet', 'aria-label': 'Close' }),
    ),
    question,
    content(close),
  )
  dialog.oninput = ({ target }) => {
    if (target instanceof HTMLElement && target.matches(TYPED_IN)) typedIn.add(target as HTMLInputElement)
    fill(question)
  }
  // A browser lets `cancel` be refused only once in a row, so the key itself is caught.
  dialog.onkeydown = (event) => {
    if (event.key !== 'Escape' || event.isComposing || !withText()) return
    event.preventDefault()
    if (question.hasChildNodes()) goOn()
    else ask()
  }
  dialog.onclose = () => {
    removeEventListener('hashchange', leave)
    dialog.remove()
  }
  document.body.appendChild(dialog).showModal()
  addEventListener('hashchange', leave)
}
