import { type Child, h } from '../dom'
import { keepParams } from '../route'
import { button } from './controls'
import { icon } from './icon'

export type Split = {
  element: HTMLElement
  list: HTMLElement
  detail: HTMLElement
  /** Returns a row for the list, which shows its detail when it is chosen. */
  item: (id: string, ...children: Child[]) => HTMLElement
  /** Shows the detail of an id, or of nothing. */
  choose: (id: string | undefined) => void
  /** In a narrow window, turns from the list to the detail. */
  reveal: () => void
  chosen: () => string | undefined
}

/** Returns a list beside the detail of its chosen row. A narrow window shows one of the two at a time. */
export function split(toolbar: Child, onChoose: (id: string | undefined) => void): Split {
  let chosen: string | undefined
  const list = h('div', { class: 'list' })
  const detail = h('div', { class: 'detail-body' })
  const back = button([icon('back'), 'Back'], () => turn(false), {
    class: 'quiet back',
    'aria-keyshortcuts': 'Escape',
  })
  const pane = h('section', { class: 'detail', tabIndex: 0, 'aria-label': 'Detail' }, back, detail)
  const element = h('div', { class: 'split' }, h('div', { class: 'toolbar' }, toolbar), list, pane)

  function turn(toDetail: boolean): void {
    element.classList.toggle('open', toDetail)
    if (!toDetail) list.querySelector<HTMLElement>('[aria-current]')?.focus()
    else if (!list.offsetParent) pane.focus()
  }

  function choose(id: string | undefined): void {
    if (id !== chosen) pane.scrollTop = 0
    chosen = id
    if (!id) element.classList.remove('open')
    for (const row of list.querySelectorAll<HTMLElement>('.item'))
      row.ariaCurrent = row.dataset.key === id ? 'true' : null
    keepParams({ id })
    onChoose(id)
  }

  function item(id: string, ...children: Child[]): HTMLElement {
    const onfocus = (): void => {
      if (id !== chosen) choose(id)
    }
    const onclick = (): void => {
      onfocus()
      turn(true)
    }
    const ariaCurrent = id === chosen ? 'true' : null
    return h('button', { class: 'item', 'data-key': id, ariaCurrent, onfocus, onclick }, children)
  }

  return { element, list, detail, item, choose, reveal: () => turn(true), chosen: () => chosen }
}
