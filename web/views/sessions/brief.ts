import type { Result } from '../../api'
import { type Child, h } from '../../dom'
import { linkTo } from '../../route'

/** An id as a brief gives it: last in its brackets. */
const ID = /(?<=[( ])([\da-f]{16})(?=[),;])/

/** Returns the brief word for word, with each id as a link to what it quotes. */
export function briefPage({ text }: Result<'brief'>): HTMLElement {
  const about =
    'This is what the next agent here starts with, word for word. It leaves out what is private, and looking at it changes nothing.'
  return h(
    'section',
    { class: 'brief', 'aria-label': 'Brief' },
    h('p', { class: 'soft' }, about),
    h('div', { class: 'card' }, text.split('\n\n').map(block)),
  )
}

function block(text: string): HTMLElement {
  const lines = text.split('\n')
  const title = lines.length > 1 && lines[0]?.endsWith(':') ? lines.shift() : undefined
  return h(
    'div',
    {},
    title && h('h2', {}, title),
    lines.map((line) => h('p', { class: line.startsWith('- ') && 'bullet' }, withLinks(line))),
  )
}

function withLinks(line: string): Child {
  return line
    .split(ID)
    .map((part, at) =>
      at % 2 ? h('a', { class: 'mono', href: linkTo('search', { id: part }) }, part) : part,
    )
}
