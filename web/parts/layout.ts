import { grouped } from '../../src/text/phrases'
import { type Child, h } from '../dom'

export type Tone = 'plain' | 'good' | 'warn' | 'danger' | 'accent'

export function badge(text: Child, tone: Tone = 'plain'): HTMLElement {
  return h('span', { class: `badge ${tone}` }, text)
}

export function count(value: number): HTMLElement {
  return h('span', { class: 'count' }, grouped(value))
}

/** Returns a view that scrolls as one column. */
export function page(title: string, summary: Child, action: Child, ...children: Child[]): HTMLElement {
  const heading = h('header', {}, h('div', {}, h('h1', {}, title), h('p', {}, summary)), action)
  return h('div', { class: 'page' }, h('div', {}, heading, children))
}

export function section(title: string, aside: Child, ...children: Child[]): HTMLElement {
  return h(
    'section',
    { 'aria-label': title, tabIndex: -1 },
    h('header', {}, h('h2', {}, title), aside),
    children,
  )
}

/** Returns a card of rows, or `whenNone` if there are none. */
export function rows<Item>(items: readonly Item[], row: (item: Item) => Child, whenNone: Child): Child {
  return items.length > 0
    ? h(
        'ul',
        { class: 'card rows' },
        items.map((item) => h('li', {}, row(item))),
      )
    : whenNone
}

/** Returns a row of numbers, each with its name and a word on what it counts. */
export function figures(
  all: readonly (readonly [name: string, value: number, note?: string])[],
): HTMLElement {
  return h(
    'dl',
    { class: 'card figures' },
    all.map(([name, value, note]) =>
      h('div', {}, h('dt', {}, name), h('dd', {}, grouped(value), note && h('small', {}, note))),
    ),
  )
}

/** Returns names beside their values, leaving out those with none. */
export function terms(all: readonly (readonly [name: string, value: Child])[]): HTMLElement {
  return h(
    'dl',
    { class: 'terms' },
    all.map(([name, value]) => value && [h('dt', {}, name), h('dd', {}, value)]),
  )
}
