import { verifyAudit } from '../../actions/sharing/verify-audit'
import { LIMITS } from '../../limits'
import { counted } from '../../text/phrases'
import { type Body, outcome } from '../command'
import { readInput } from '../read-input'
import { lines } from '../render/layout'

export const body: Body<{ receipt?: string }> = async ({ context, options: { receipt } }) => {
  const input = {
    cwd: context.cwd,
    maxBytes: LIMITS.fileBytes,
    hint: "Name the file that holds a teammate's JSON reply.",
  }
  const result = await verifyAudit(context, {
    reply: receipt === undefined ? undefined : await readInput(receipt, input),
  })
  return outcome(
    result,
    ({ intact, entries, purged, faults, changeFaults, receipts }, { green, red }) =>
      lines(
        ...faults.map(({ entry, problem }) => red(`Entry ${entry} was ${problem}.`)),
        ...changeFaults.map(({ entry, problem }) => red(`Change ${entry} was ${problem}.`)),
        ...receipts.map(({ signed, journalled }) => {
          if (!signed) return red('The receipt was not signed by a wallet that has shared here.')
          return journalled
            ? 'The receipt is genuine, and its entry is in the trail.'
            : red('The receipt is genuine, and its entry is gone.')
        }),
        `${intact ? green('The audit trail is intact') : red('The audit trail does not verify')}: ` +
          `${counted(entries, 'entry', 'entries')}${purged > 0 ? `, ${purged} purged` : ''}.`,
      ),
    !result.intact,
  )
}
