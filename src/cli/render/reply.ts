import type { Answer, Reply } from '../../reply'
import { citation, leadIn } from '../../text/citation'
import { evidenceLine, factWarnings } from '../../text/fact-notes'
import { type Outcome, outcome, refusal } from '../command'
import type { Style } from '../terminal'
import { blocks, indent, wrap } from './layout'

export const BEHIND = 'The memory is behind the repo. Run `knos point` to catch up.'

/** Returns the outcome of a read. An owner who cannot be reached is a failure; finding nothing is not. */
export function replyOutcome<Data extends Reply>(
  reply: Data,
  render: (reply: Data, style: Style) => string = renderReply,
): Outcome {
  if (reply.status !== 'unreachable') return outcome(reply, render)
  return refusal(reply, {
    message: reply.message ?? 'The owner cannot be reached.',
    hint: 'If it has moved, run `knos join` with its new URL.',
  })
}

export function renderReply({ answers, message, next, behind }: Reply, style: Style): string {
  return blocks(
    ...answers.map((answer) => renderAnswer(answer, style)),
    message,
    next && style.dim(`More: knos show ${next}`),
    behind && style.yellow(BEHIND),
  )
}

export function renderAnswer(answer: Answer, style: Style): string {
  const { before = [], after = [], linked } = answer
  const quoted = ({ text }: Answer, depth: number = 1): string =>
    wrap(text.trimEnd(), style.columns - 2 * depth)
  const aside = (other: Answer): string =>
    style.dim(`${citation(other)}  ${other.id}\n${indent(quoted(other))}`)
  const notes = [...evidenceLine(answer).map(style.dim), ...factWarnings(answer).map(style.yellow)]
  const lead = (each: Answer): string => (each.bearing ? `${style.yellow(`${leadIn(each)}:`)} ` : '')
  const own = `${lead(answer)}${heading(answer, style)}\n${indent([quoted(answer), ...notes].join('\n'))}`
  const under = (other: Answer): string =>
    indent(`↳ ${lead(other)}${heading(other, style)}\n${indent(quoted(other, 2))}`)
  const carried = [...(linked ? [linked] : []), ...[...after, ...before].filter(({ bearing }) => bearing)]
  const around = (others: Answer[]): string[] => others.filter(({ bearing }) => !bearing).map(aside)
  return blocks(...around(before), [own, ...carried.map(under)].join('\n'), ...around(after))
}

function heading(answer: Answer, { bold, cyan, dim }: Style): string {
  const { id, source, paths } = answer
  const named = source.kind === 'file' || source.kind === 'symbol' ? [] : paths
  const where = named.slice(0, 2).join(', ') + (named.length > 2 ? ', …' : '')
  return [bold(cyan(citation(answer))), where, dim(id)].filter(Boolean).join('  ')
}
