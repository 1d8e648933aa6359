import type { EvalQuestionsResult } from '../../actions/eval/eval-questions'
import type { ReplayScores } from '../../eval/replay'
import type { Miss } from '../../eval/score-questions'
import { counted, oneLine } from '../../text/phrases'
import type { Style } from '../terminal'
import { blocks, indent, lines, section, table } from './layout'

const MISSES_OF_A_REPLAY = 10

/** Returns "62.5%" for 0.625. */
export function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`
}

export function ignoring(fields: readonly string[], style: Style): string | false {
  return fields.length > 0 && style.yellow(`These fields mean nothing to knos: ${fields.join(', ')}.`)
}

export function renderQuestions(scores: EvalQuestionsResult, style: Style): string {
  const { questions, top, alone, withWordings, without, misses, unknown } = scores
  const cell = (hits: number): string => `${hits} (${percent(hits / questions)})`
  const rows = [
    ['', 'knos', 'plain FTS5'],
    ['As asked', cell(alone.knos), cell(alone.plain)],
    ...(withWordings ? [['With other wordings', cell(withWordings.knos), cell(withWordings.plain)]] : []),
    ...Object.entries(without).map(([kind, hits]) => [`Without ${kind}s`, cell(hits), '']),
  ]
  return blocks(
    section(`Answered in the top ${top}, of ${counted(questions, 'question')}`, table(rows), style),
    section('Misses', lines(...misses.map((miss) => describeMiss(miss, style))), style),
    section('Expected, but not in the memory (misspelled, moved, or never read)', lines(...unknown), style),
    ignoring(scores.ignoredFields, style),
  )
}

function describeMiss({ question, expected, got, rank, foundWithWordings }: Miss, style: Style): string {
  const remarks = [rank && `came at ${rank}`, foundWithWordings && 'found with other wordings'].filter(
    Boolean,
  )
  const remark = remarks.length > 0 ? style.dim(` (${remarks.join('; ')})`) : ''
  return `${oneLine(question, 100)}${remark}\n${sides(expected, got, style)}`
}

function sides(expected: readonly string[], got: readonly string[], { dim }: Style): string {
  const row = (name: string, some: readonly string[]): string[] => [dim(name), some.join(', ') || 'nothing']
  return indent(table([row('expected', expected), row('got', got)]))
}

export function renderReplay({ commits, top, recall, misses }: ReplayScores, style: Style): string {
  const rows = [
    ['route', percent(recall.route)],
    ["knos's text search", percent(recall.search)],
    ['plain FTS5 over whole files', percent(recall.plain)],
  ]
  const shown = misses
    .slice(0, MISSES_OF_A_REPLAY)
    .map(
      ({ sha, goal, changed, got }) =>
        `${style.dim(sha.slice(0, 8))} ${oneLine(goal, 90)}\n${sides(changed, got, style)}`,
    )
  const more = misses.length - shown.length
  return blocks(
    section(
      `Changed files in the top ${top}, from the subjects of ${counted(commits, 'commit')}`,
      table(rows),
      style,
    ),
    section('Misses', lines(...shown, more > 0 && style.dim(`--json has ${more} more.`)), style),
  )
}
