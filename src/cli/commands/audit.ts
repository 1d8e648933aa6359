import { type AuditParameters, type AuditResult, audit } from '../../actions/sharing/audit'
import { counted, oneLine } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { blocks, indent, lines } from '../render/layout'
import type { Style } from '../terminal'

export const body: Body<AuditParameters & { with?: string }> = async ({ context, options }) =>
  outcome(await audit(context, { ...options, reader: options.with }), ({ entries, strangers }, style) =>
    blocks(
      ...entries.map((entry) => renderEntry(entry, style)),
      entries.length === 0 && 'No question from a teammate or buyer to list.',
      strangers > 0 && `Strangers made ${counted(strangers, 'attempt')} on this machine.`,
    ),
  )

function renderEntry(entry: AuditResult['entries'][number], { bold, dim, green, red }: Style): string {
  const { at, reader, readerName, outcome, via, tool, question, answers, blockNumber, payment } = entry
  const heading = [
    bold(`#${entry.entry}`),
    at,
    readerName ?? reader,
    (outcome === 'allowed' ? green : red)(outcome),
  ]
  const details = [via, blockNumber !== null && `block ${blockNumber}`, payment].filter(Boolean).join(', ')
  return lines(
    `${heading.join('  ')}  ${dim(details)}`,
    indent(`${tool}: ${question === null ? dim('(purged)') : oneLine(question, 200)}`),
    answers.length > 0 && indent(dim(`given: ${answers.join(' ')}`)),
  )
}
