import { type Child, h } from '../dom'
import { currentRoute, entry, keepEntry, keepParams, linkTo } from '../route'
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
  /** In a narrow window, turns to the detail that a link asked for, unless the person had gone back to the list. */
  reveal: () => void
  chosen: () => string | undefined
}

let turnShown: ((toDetail: boolean) => void) | undefined
addEventListener('popstate', () => entry().pane && turnShown?.(entry().pane === 'detail'))

/**
 * Returns a list beside the detail of its chosen row. A narrow window shows one of the two at a time, each with its
 * own entry in the history. The list is one stop for Tab, so that the next is the chosen row's detail.
 */
export function split(toolbar: Child, onChoose: (id: string | undefined) => void): Split {
  const view = currentRoute().name
  let chosen: string | undefined
  const list = h('div', { class: 'list' })
  const detail = h('div', { class: 'detail-body' })
  const back = button([icon('back'), 'Back'], goBack, { class: 'quiet back', 'aria-keyshortcuts': 'Escape' })
  const pane = h('section', { class: 'detail', tabIndex: 0, 'aria-label': 'Detail', onkeydown }, back, detail)
  const element = h('div', { class: 'split' }, h('div', { class: 'toolbar' }, toolbar), list, pane)
  element.classList.toggle('open', entry().pane === 'detail')
  turnShown = turn

  function turn(toDetail: boolean): void {
    element.classList.toggle('open', toDetail)
    if (!toDetail) list.querySelector<HTMLElement>('[aria-current]')?.focus()
    else if (!list.offsetParent) pane.focus()
  }

  function goBack(): void {
    const hasList = !element.classList.contains('detail-only')
    if (hasList ? entry().pane === 'detail' : entry().hasPrevious) history.back()
    else if (!hasList) location.assign(linkTo(view))
    else {
      keepEntry({ pane: 'list' })
      turn(false)
    }
  }

  function onkeydown({ key }: KeyboardEvent): void {
    if (key === 'Escape' && list.offsetParent) turn(false)
  }

  function mark(row: HTMLElement): HTMLElement {
    const isChosen = row.dataset.key === chosen
    return Object.assign(row, {
      ariaCurrent: isChosen ? 'true' : null,
      tabIndex: isChosen || !chosen ? 0 : -1,
    })
  }

  function choose(id: string | undefined): void {
    // An answer may arrive after the person has left, when the link is another view's.
    if (currentRoute().name !== view) return
    if (id !== chosen) pane.scrollTop = 0
    chosen = id
    if (!id) {
      element.classList.remove('open')
      keepEntry({ pane: undefined })
    }
    for (const row of list.querySelectorAll<HTMLElement>('.item[data-key]')) mark(row)
    keepParams({ id })
    onChoose(id)
  }

  function item(id: string, ...children: Child[]): HTMLElement {
    const onfocus = (): void => {
      if (id !== chosen) choose(id)
    }
    const onclick = ({ detail: clicks }: MouseEvent): void => {
      onfocus()
      turn(true)
      if (!list.offsetParent) {
        keepEntry({ pane: 'list' })
        keepEntry({ pane: 'detail', hasPrevious: true }, 'pushState')
      } else if (clicks === 0) pane.focus()
    }
    return mark(h('button', { class: 'item', 'data-key': id, onfocus, onclick }, children))
  }

  const reveal = (): void => turn(entry().pane !== 'list')
  return { element, list, detail, item, choose, reveal, chosen: () => chosen }
}
