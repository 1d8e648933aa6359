import type { Answer } from '../../../src/reply'
import { splitLines } from '../../../src/text/line-range'
import { type Child, h } from '../../dom'
import { type Match, marked } from './highlight'

type Line = { number: number; text: string }

const EXCERPT_LINES = 4
/** Memory keeps no blank line between two chunks. A longer gap is more likely text that it does not have. */
const MOST_BLANK = 3

/** Returns the few lines of an answer that have most of the match. */
export function bestLines(answer: Answer, match: Match): Line[] {
  const lines = linesOf(answer).filter(({ text }) => text.trim())
  const hits = lines.map(({ text }) => match(text).filter(({ isMatch }) => isMatch).length)
  const start = Math.max(0, Math.min(hits.indexOf(Math.max(...hits)) - 1, lines.length - EXCERPT_LINES))
  return lines.slice(answer.source.kind === 'symbol' ? 0 : start).slice(0, EXCERPT_LINES)
}

export function codeExcerpt(answer: Answer, match: Match): HTMLElement {
  const lines = bestLines(answer, match)
  const indent = Math.min(...lines.map(({ text }) => text.search(/\S/)))
  return h(
    'span',
    { class: 'excerpt code' },
    lines.map(({ number, text }) =>
      h('span', { 'data-number': String(number) }, marked(text.slice(indent), match)),
    ),
  )
}

/** Returns some chunks of one file as numbered lines. Those of `quoted` stand out. */
export function codeLines(chunks: readonly Answer[], match: Match, quoted?: Answer): HTMLElement {
  const standsOut = new Set(quoted && linesOf(quoted).map(({ number }) => number))
  const row = ({ number, text }: Line): Child =>
    h(
      'div',
      { class: standsOut.has(number) && 'hit', 'data-line': String(number) },
      // With no text at all, a blank line would be left out of what is copied.
      h('span', {}, text ? marked(text, match) : '\n'),
    )
  const gap = (from: number, to: number): Child =>
    to - from >= MOST_BLANK
      ? h('div', { class: 'gap' }, `Lines ${from} to ${to} are blank, or not in memory.`)
      : Array.from({ length: to - from + 1 }, (_, index) => row({ number: from + index, text: '' }))
  const lines = chunks.flatMap(linesOf)
  return h(
    'div',
    { class: 'lines' },
    lines.map((line, index) => [
      gap((lines[index - 1]?.number ?? line.number) + 1, line.number - 1),
      row(line),
    ]),
  )
}

function linesOf({ text, source }: Answer): Line[] {
  const first = splitLines(source.ref).lines?.from ?? 1
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => ({ number: first + index, text: line }))
}
