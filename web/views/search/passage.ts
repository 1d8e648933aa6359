import type { Answer } from '../../../src/reply'
import { printable } from '../../../src/text/printable'
import { type Child, h } from '../../dom'
import { icon } from '../../parts/icon'
import { badge } from '../../parts/layout'
import { time } from '../../parts/time'
import type { Piece } from './highlight'

export type Match = (text: string) => Piece[]

const EXCERPT_LINES = 4

export function isCode({ source }: Answer): boolean {
  return source.kind === 'file' || source.kind === 'symbol'
}

/** Returns where an answer came from, on one line. */
export function citation({ source, stale, conflictsWith }: Answer): HTMLElement {
  const { kind, ref, label, author, host, at } = source
  const [name, by] = {
    commit: [ref.slice(0, 8), author],
    session: [host, author],
    file: [ref],
    symbol: [ref, label.slice(ref.length + 1)],
    fact: [label.split(' ')[0], author],
  }[kind]
  return h(
    'span',
    { class: `citation kind-${kind}`, title: printable(label) },
    icon(kind),
    h('span', { class: 'unseen' }, `${kind} `),
    h('b', {}, name ?? ''),
    h('span', { class: 'by' }, by ?? ''),
    stale && badge('stale', 'warn'),
    Boolean(conflictsWith?.length) && badge('conflict', 'danger'),
    time(at),
  )
}

/** Returns the few lines of an answer that have most of the match. */
export function excerpt(answer: Answer, match: Match): HTMLElement {
  const lines = answer.text.split('\n').filter((line) => line.trim())
  if (!isCode(answer)) {
    const [subject = '', ...body] = lines
    return answer.source.kind === 'commit'
      ? h('span', {}, h('span', { class: 'subject' }, marked(subject, match)), sentences(body, match))
      : sentences(lines, match)
  }
  const hits = lines.map((line) => match(line).filter(({ isMatch }) => isMatch).length)
  const start = Math.max(0, Math.min(hits.indexOf(Math.max(...hits)) - 1, lines.length - EXCERPT_LINES))
  const shown = lines.slice(answer.source.kind === 'symbol' ? 0 : start).slice(0, EXCERPT_LINES)
  const indent = Math.min(...shown.map((line) => line.search(/\S/)))
  return h(
    'span',
    { class: 'excerpt code' },
    marked(shown.map((line) => line.slice(indent)).join('\n'), match),
  )
}

/** Returns the whole text of an answer; for code, with its line numbers. */
export function fullText(answer: Answer, match: Match): HTMLElement {
  if (!isCode(answer))
    return h(
      'div',
      { class: 'text' },
      answer.text.split(/\n\s*\n/).map((paragraph) => h('p', {}, marked(paragraph, match))),
    )
  const first = Number(answer.source.ref.split(':').at(-1))
  const lines = answer.text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) =>
      h('div', { 'data-line': String(first + index) }, h('span', {}, marked(line, match))),
    )
  return h('div', { class: 'lines' }, lines)
}

function sentences(lines: readonly string[], match: Match): HTMLElement {
  const text = lines.join(' ')
  const [lead] = match(text)
  // A first match that is far in would fall below the lines that are shown.
  const isFar = lead && !lead.isMatch && lead.text.length > 160 && lead.text !== text
  const shown = isFar ? `…${text.slice(text.lastIndexOf(' ', lead.text.length - 60) + 1)}` : text
  return h('span', { class: 'excerpt' }, marked(shown, match))
}

function marked(text: string, match: Match): Child {
  return match(printable(text)).map((piece) => (piece.isMatch ? h('mark', {}, piece.text) : piece.text))
}
