import { type AuditParameters, type AuditResult, audit } from '../../actions/sharing/audit'
import { teamAudit } from '../../actions/teams/team-audit'
import type { ChangeView } from '../../sharing/access-history'
import { counted, oneLine } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { blocks, indent, lines, section, table } from '../render/layout'
import { person } from '../render/sharing'
import type { Style } from '../terminal'

export const body: Body<AuditParameters & { with?: string; team?: string }> = async ({ context, options }) =>
  outcome(
    await (options.team !== undefined && !options.changes ? teamAudit : audit)(context, {
      ...options,
      reader: options.with,
    }),
    (result, style) =>
      options.changes ? renderChanges(result, options.until, style) : renderReads(result, style),
  )

function renderReads({ entries, strangers }: AuditResult, style: Style): string {
  return blocks(
    ...entries.map((entry) => renderEntry(entry, style)),
    entries.length === 0 && 'No question from a teammate or buyer to list.',
    strangers > 0 && `Strangers made ${counted(strangers, 'attempt')} on this machine.`,
  )
}

function renderChanges(
  { changes = [], inForce = [] }: AuditResult,
  until: string | undefined,
  style: Style,
): string {
  const row = ({ path, reader, readerName, isTeam, expiresAt, ...terms }: ChangeView): string[] => [
    path,
    person(reader, readerName) + (isTeam ? ', a team' : ''),
    style.dim(
      [
        expiresAt ? `until ${expiresAt}` : 'no expiry',
        `on ${terms.branch}`,
        `${terms.commits} commits`,
        terms.sessions ? 'all facts and sessions' : `${terms.facts} facts`,
      ].join(', '),
    ),
  ]
  return blocks(
    table(changes.map((each) => [each.at, each.change, ...row(each), style.dim(each.transaction ?? '')])) ||
      'No share or unshare to list.',
    section(
      until ? `Could read at the end of ${until}` : 'Can read now',
      table(inForce.map(row)) || 'Nobody.',
      style,
    ),
    inForce.some(({ isTeam }) => isTeam) && '`knos team history --at <date>` says who was in a team.',
  )
}

function renderEntry(entry: AuditResult['entries'][number], { bold, dim, green, red }: Style): string {
  const { at, reader, readerName, outcome, via, tool, question, answers, blockNumber, payment } = entry
  const heading = [
    bold(`#${entry.entry}`),
    at,
    readerName ?? reader,
    (outcome === 'allowed' ? green : red)(outcome),
  ]
  const details = [
    via,
    entry.client && `through ${entry.client}`,
    entry.teams && 'as a member',
    blockNumber !== null && `block ${blockNumber}`,
    payment,
  ]
    .filter(Boolean)
    .join(', ')
  return lines(
    `${heading.join('  ')}  ${dim(details)}`,
    indent(`${tool}: ${question === null ? dim('(purged)') : oneLine(question, 200) || dim('(not kept)')}`),
    answers.length > 0 && indent(dim(`given: ${answers.join(' ')}`)),
  )
}
