import { type Archived, listArchived } from '../../../actions/facts/list-archived'
import { restoreFact } from '../../../actions/facts/restore-fact'
import { citation } from '../../../text/citation'
import { oneLine } from '../../../text/phrases'
import { type Body, outcome } from '../../command'
import { blocks, indent, lines } from '../../render/layout'
import type { Style } from '../../terminal'

export const body: Body = async ({ context, args: [id] }) => {
  if (id === undefined)
    return outcome(await listArchived(context), ({ archived }, style) =>
      blocks(
        archived.length > 0
          ? lines(...archived.map((each) => renderArchived(each, style)))
          : 'No commit, code or turn is archived.',
        style.dim(
          '`knos facts restore <id>` brings one back. `knos facts list --all` has the retired facts.',
        ),
      ),
    )
  return outcome(await restoreFact(context, { id }), ({ id, status, superseded, conflictsWith = [] }) =>
    lines(
      status === 'restored' ? `Restored ${id}.` : `${id} is current already.`,
      superseded.length > 0 && `It takes its key back from ${superseded.join(', ')}.`,
      ...conflictsWith.map(
        (other) =>
          `It may conflict with ${other}; both are kept. To settle it: knos facts supersede ${other} ${id}`,
      ),
    ),
  )
}

function renderArchived({ answer, at, by, reason }: Archived, { dim, columns }: Style): string {
  const why = `archived ${at.slice(0, 10)} by ${by}${reason ? `: ${reason}` : ''}`
  return lines(oneLine(answer.text, columns - 2), indent(dim(`${answer.id}  ${citation(answer)}  ${why}`)))
}
