import { heldBy, type Label } from './labels'
import { lead, matchesIn, type Scan } from './scan'
import { matchesOf, type Span } from './span'
import { looksIssued, looksMadeOfWords, looksMixed } from './values'

type Cell = { text: string; start: number }

/** A line of cells: apart by bars, by tabs, or by commas with no space after them. */
const ROW = /^(?:[^\n|]{0,200}(\|)|[^\n\t]{1,80}(\t)|"?[^\n,"();=]{1,80}"?(,)(?! ))[^\n]{1,2000}$/gm
const INSERT = lead(['insert'], /insert into [^\s(]{1,80} ?\(([^()]{1,1000})\)\s{1,40}values\s{0,40}/iy)
const TUPLE = /[\s,]{0,40}\(((?:'[^'\n]{0,256}'|\(\)|[^'()]){1,2000})\)/y
const FIELD = /(?:'[^'\n]{0,256}'|[^,'])+/g

/** Returns the cells that a column's heading, or the cell to their left, calls a password or a key. */
export function findTableSecrets(scan: Scan, labels: readonly Label[]): Span[] {
  const { text } = scan
  const inserted = labels.some(({ word }) => word !== 'key')
    ? matchesIn(scan, INSERT).flatMap((insert) => findInserted(text, insert))
    : []
  return labels.some((label) => mayBeHeading(text, label)) ? [...findInRows(text), ...inserted] : inserted
}

/** Reading every line is slow, so a label must first be seen at the end of a cell. */
function mayBeHeading(text: string, { word, start, end }: Label): boolean {
  const after = text.slice(end, end + 48)
  const next = /^["*`]{0,2}(?: *(\|)|(\t|,\S)| *\r?\n)/.exec(after)
  if (!next) return false
  const before = text.slice(Math.max(0, start - 48), start).replace(/^.*\n/s, '')
  if (word.toLowerCase() === 'key' && !/[a-z][ _-]?$/i.test(before)) return false
  if (/[();=]/.test(before)) return false
  return Boolean(next[1] ?? next[2]) || /[|\t]|,(?! )/.test(before)
}

function findInRows(text: string): Span[] {
  const spans: Span[] = []
  let table: { heads: Cell[]; separator: string; end: number } | undefined
  for (const { 0: line, 1: bar, 2: tab, index } of matchesOf(ROW, text)) {
    const separator = bar ?? tab ?? ','
    const cells = cellsOf(line, index, separator)
    // The rule under a heading may be a line of another shape.
    if (table?.separator !== separator || !/^[\s+=-]*$/.test(text.slice(table.end, index)))
      table = { heads: cells, separator, end: 0 }
    else if (cells.length === table.heads.length) spans.push(...secretsUnder(table.heads, cells))
    table.end = index + line.length
    if (bar && cells !== table.heads) spans.push(...secretsUnder(cells, cells.slice(1)))
  }
  return spans
}

function findInserted(text: string, { 0: head, 1: columns = '', index }: RegExpExecArray): Span[] {
  const heads = cellsOf(columns, 0, ',')
  const spans: Span[] = []
  TUPLE.lastIndex = index + head.length
  for (let tuple = TUPLE.exec(text); tuple; tuple = TUPLE.exec(text)) {
    const fields = tuple[1] ?? ''
    const offset = TUPLE.lastIndex - 1 - fields.length
    const cells = matchesOf(FIELD, fields).map((field) => toCell(field[0], offset + field.index))
    spans.push(...secretsUnder(heads, cells))
  }
  return spans
}

function cellsOf(line: string, offset: number, separator: string): Cell[] {
  let start = offset
  return line.split(separator).map((written) => {
    start += written.length + 1
    return toCell(written, start - written.length - 1)
  })
}

function toCell(written: string, offset: number): Cell {
  const trimmed = written.trim()
  const text = /^(["'`]|\*\*)(.+)\1$/.exec(trimmed)?.[2] ?? trimmed
  return { text, start: offset + written.indexOf(text) }
}

function secretsUnder(heads: readonly Cell[], cells: readonly Cell[]): Span[] {
  return cells.flatMap(({ text, start }, at) => {
    const name = heads[at]?.text ?? ''
    const held =
      text.length >= 6 &&
      name.length <= 40 &&
      !/^(?:key|pass)$/i.test(name) &&
      !/\s/.test(text) &&
      heldBy(name)
    const isSecret =
      held && (looksIssued(text) || (held === 'password' && (looksMixed(text) || looksMadeOfWords(text, 1))))
    return isSecret
      ? { start, end: start + text.length, rule: held === 'password' ? held : 'assigned-secret' }
      : []
  })
}
