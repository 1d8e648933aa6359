import type { Answer, Reply } from '../../reply'
import { evidenceLine, factWarnings } from '../../text/fact-notes'
import type { Style } from '../terminal'
import { blocks, indent } from './layout'

export function renderReply({ answers, message, next, behind }: Reply, style: Style): string {
  return blocks(
    ...answers.map((answer) => renderAnswer(answer, style)),
    message,
    next && style.dim(`More: knos show ${next}`),
    behind && style.yellow('The memory is behind the repo. Run `knos point` to catch up.'),
  )
}

export function renderAnswer(answer: Answer, style: Style): string {
  const { before = [], after = [], linked } = answer
  const aside = (other: Answer): string =>
    style.dim(`${other.source.label}  ${other.id}\n${indent(other.text)}`)
  const notes = [...evidenceLine(answer).map(style.dim), ...factWarnings(answer).map(style.yellow)]
  const own = `${heading(answer, style)}\n${indent([answer.text, ...notes].join('\n'))}`
  const link = linked ? `\n${indent(`↳ ${heading(linked, style)}\n${indent(linked.text)}`)}` : ''
  return blocks(...before.map(aside), own + link, ...after.map(aside))
}

function heading({ id, source, paths }: Answer, { bold, cyan, dim }: Style): string {
  const named = source.kind === 'file' || source.kind === 'symbol' ? [] : paths
  const where = named.slice(0, 2).join(', ') + (named.length > 2 ? ', …' : '')
  return [bold(cyan(source.label)), where, dim(id)].filter(Boolean).join('  ')
}
