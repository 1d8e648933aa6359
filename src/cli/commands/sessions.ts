import type { SessionsParameters } from '../../actions/sessions'
import { sessions } from '../../actions/sessions'
import type { SessionSummary } from '../../brief/session-summary'
import { oneLine } from '../../text/phrases'
import type { Body } from '../command'
import { outcome } from '../command'
import { blocks, indent, lines } from '../render/layout'
import type { Style } from '../terminal'
export const body: Body<SessionsParameters> = async ({ context, options }) =>
  outcome(await sessions(context, options), (data, style) => {
    if (data.sessions.length === 0)
      return 'No sessions were found. `knos point` reads them, and `knos doctor` says from where.'
    return blocks(
      ...data.sessions.map((each) => renderSession(each, style)),
      style.dim('Open one with `knos show <id>`.'),
    )
  })

function renderSession(
  { ref, at, host, branch, request, outcome, detail }: SessionSummary,
  { bold, cyan, dim, yellow, columns }: Style,
): string {
  const ending = oneLine(detail ? `${outcome}: ${detail}` : outcome, columns - 2)
  return lines(
    [bold(cyan(ref)), at.slice(0, 16).replace('T', ' '), host, branch].filter(Boolean).join('  '),
    indent(lines(oneLine(request, columns - 2), (outcome === 'answered' ? dim : yellow)(ending))),
  )
}
