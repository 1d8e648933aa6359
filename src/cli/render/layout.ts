import { printable } from '../../text/printable'
import type { Style } from '../terminal'

/** Narrower than this, wrapped text is harder to read than text that runs over. */
const NARROWEST = 20

export function indent(text: string): string {
  return text.replace(/^(?=.)/gm, '  ')
}

/** Returns rows with their columns lined up. Cells may be coloured. */
export function table(rows: readonly (readonly string[])[]): string {
  const width = (cell: string | undefined): number => printable(cell ?? '').length
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, width(row[column])), 0),
  )
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - width(cell)))
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')
}

/** Returns a titled block, or nothing if the body is empty. */
export function section(title: string, body: string, style: Style): string {
  return body && `${style.bold(title)}\n${indent(body)}`
}

/** Returns the blocks that are not empty, with a blank line between them. */
export function blocks(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n')
}

/** Returns the lines that are not empty. */
export function lines(...parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n')
}

/** Returns the text with long lines broken between words, each part indented as its line was. */
export function wrap(text: string, columns: number): string {
  return text.replace(/^.+$/gm, (line) => {
    if (line.length <= columns) return line
    const margin = /^\s*/.exec(line)?.[0] ?? ''
    const room = Math.max(columns - margin.length, NARROWEST)
    const parts = line.match(new RegExp(`\\S.{0,${room - 1}}(?=\\s|$)|\\S+`, 'g')) ?? []
    return parts.map((part) => margin + part.trimEnd()).join('\n')
  })
}
