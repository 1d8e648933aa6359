import { toKnosError } from '../../src/errors'
import { type Child, fill, h } from '../dom'
import { type IconName, icon } from './icon'

/** Returns the text with what is between backticks set as code. */
export function prose(text: string): Child {
  return text.split('`').map((part, index) => (index % 2 ? h('code', {}, part) : part))
}

/** Returns what stands in for a whole view or pane with nothing in it: what is missing, and what to do. */
export function empty(name: IconName, title: string, advice: string, ...more: Child[]): HTMLElement {
  return h('div', { class: 'empty' }, icon(name), h('h2', {}, title), h('p', {}, prose(advice)), more)
}

/** The same for one section. */
export function none(advice: string): HTMLElement {
  return h('p', { class: 'none' }, prose(advice))
}

/** Returns what went wrong and what to do next. */
export function problem(thrown: unknown): HTMLElement {
  const { message, hint } = toKnosError(thrown)
  return h(
    'div',
    { class: 'note danger', role: 'alert' },
    icon('alert'),
    h('div', {}, h('b', {}, prose(message)), hint && h('p', {}, prose(hint))),
  )
}

export function warning(...children: Child[]): HTMLElement {
  return h('div', { class: 'note warn' }, icon('alert'), h('div', {}, children))
}

const latest = new WeakMap<HTMLElement, unknown>()

/** Fills `target` with what `work` gives, or with its failure. Of overlapping loads, the last one started wins. */
export async function load<Data>(
  target: HTMLElement,
  work: Promise<Data>,
  render: (data: Data) => Child,
): Promise<void> {
  latest.set(target, work)
  target.ariaBusy = 'true'
  const content = await work.then((data) => latest.get(target) === work && render(data)).catch(problem)
  if (latest.get(target) !== work) return
  target.ariaBusy = null
  fill(target, content)
}
