import { type Child, h } from '../dom'
import { button } from './controls'
import { icon } from './icon'

/** Shows a modal dialog. The browser keeps focus inside it, and gives it back afterwards. */
export function openDialog(title: string, content: (close: () => void) => Child): void {
  const close = (): void => dialog.close()
  const dialog = h(
    'dialog',
    { 'aria-label': title, onclose: () => dialog.remove() },
    h(
      'header',
      {},
      h('h2', {}, title),
      button(icon('close'), close, { class: 'quiet', 'aria-label': 'Close' }),
    ),
    content(close),
  )
  document.body.appendChild(dialog).showModal()
  addEventListener('hashchange', close, { once: true })
}
