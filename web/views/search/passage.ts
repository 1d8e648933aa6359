import type { Answer } from '../../../src/reply'
import { printable } from '../../../src/text/printable'
import { h } from '../../dom'
import { icon } from '../../parts/icon'
import { time } from '../../parts/time'
import { codeExcerpt, codeLines } from './code'
import { type Match, marked } from './highlight'

export type { Match }

export function isCode({ source }: Answer): boolean {
  return source.kind === 'file' || source.kind === 'symbol'
}

/** Returns where an answer came from, on one line. */
export function citation({ source }: Answer): HTMLElement {
  const { kind, ref, label, author, host, at } = source
  const [name, by] = {
    commit: [ref.slice(0, 8), author],
    session: [host, author],
    file: [ref],
    symbol: [ref, label.slice(ref.length + 1).replace(/ \((?:in|from) .*\)$/, '')],
    fact: [label.split(' ')[0], author],
  }[kind]
  return h(
    'span',
    { class: `citation kind-${kind}`, title: printable(label) },
    icon(kind),
    h('span', { class: 'unseen' }, `${kind} `),
    h('b', {}, name ?? ''),
    h('span', { class: 'by' }, by ?? ''),
    time(at),
  )
}

/** Returns the few lines of an answer that have most of the match. */
export function excerpt(answer: Answer, match: Match): HTMLElement {
  if (isCode(answer)) return codeExcerpt(answer, match)
  const lines = answer.text.split('\n').filter((line) => line.trim())
  const [subject = '', ...body] = lines
  return answer.source.kind === 'commit'
    ? h('span', {}, h('span', { class: 'subject' }, marked(subject, match)), sentences(body, match))
    : sentences(lines, match)
}

/** Returns the whole text of an answer; for code, with its line numbers. `quoted` is the part that a search gave. */
export function fullText(answer: Answer, match: Match, quoted?: Answer): HTMLElement {
  if (isCode(answer)) return codeLines([answer], match, quoted)
  const opening = quoted?.text.trim().split('\n', 1).join()
  const paragraphs = answer.text.split(/\n\s*\n/).map((text) => {
    const isQuoted = quoted?.text.includes(text) || (opening && text.includes(opening))
    return h('p', { class: Boolean(isQuoted) && 'hit' }, marked(text, match))
  })
  return h('div', { class: 'text' }, paragraphs)
}

function sentences(lines: readonly string[], match: Match): HTMLElement {
  const text = lines.join(' ')
  const [lead] = match(text)
  // A first match that is far in would fall below the lines that are shown.
  const isFar = lead && !lead.isMatch && lead.text.length > 160 && lead.text !== text
  const shown = isFar ? `…${text.slice(text.lastIndexOf(' ', lead.text.length - 60) + 1)}` : text
  return h('span', { class: 'excerpt' }, marked(shown, match))
}
