import { h } from './dom'
import { openDialog } from './parts/dialog'
import { linkTo } from './route'
import { VIEWS } from './views/index'

const KEYS = [
  [['1', '…', String(VIEWS.length)], 'Go to a view'],
  [['/'], 'Search or filter here'],
  [['↓', '↑', 'j', 'k'], 'Move through a list'],
  [['Enter'], 'Open, and go into it'],
  [['n'], 'Add a fact, or share a folder'],
  [['Esc'], 'Leave a field, go back, or close'],
  [['?'], 'Show these keys'],
] as const

const STEPS: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }

export function showKeys(): void {
  const rows = KEYS.map(([keys, does]) => [
    h('dt', {}, does),
    h(
      'dd',
      {},
      keys.map((key) => (key === '…' ? key : h('kbd', {}, key))),
    ),
  ])
  openDialog('Keys', () => h('dl', { class: 'keys' }, rows))
}

/** A view takes part by marking its elements: `type=search`, `.item`, and `aria-keyshortcuts`. */
export function listenForKeys(main: HTMLElement): void {
  addEventListener('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey, isComposing } = event
    if (ctrlKey || metaKey || altKey || isComposing || document.querySelector('dialog[open]')) return
    const act = actionFor(main, key, target instanceof HTMLElement ? target : main)
    if (!act) return
    event.preventDefault()
    act()
  })
}

function actionFor(main: HTMLElement, key: string, target: HTMLElement): (() => void) | undefined {
  const search = main.querySelector<HTMLInputElement>('input[type=search]')
  if (target.matches('input:not([type=radio]), textarea, select')) {
    if (key === 'Escape') return () => main.focus()
    return key === 'ArrowDown' && target === search ? () => move(main, target, 1) : undefined
  }
  const step = STEPS[key]
  if (step && main.querySelector('.item') && !target.closest('.detail, [type=radio]'))
    return () => move(main, target, step)
  if (key === '?') return showKeys
  if (key === '/') return () => (search ? search.select() : location.assign(linkTo('search')))
  const view = VIEWS[Number(key) - 1]
  if (view) return () => location.assign(linkTo(view.name))
  const button = main.querySelector<HTMLElement>(`[aria-keyshortcuts="${CSS.escape(key)}"]`)
  return button?.offsetParent ? () => button.click() : undefined
}

function move(main: HTMLElement, from: HTMLElement, step: number): void {
  const items = [...main.querySelectorAll<HTMLElement>('.item')]
  const at = items.indexOf(from)
  const next = at < 0 ? (items.find((item) => item.ariaCurrent) ?? items[0]) : items[at + step]
  if (next) next.focus()
  else if (step < 0) main.querySelector<HTMLElement>('input[type=search]')?.focus()
}
