import { purgeAudit } from '../../actions/sharing/purge-audit'
import { counted } from '../../text/phrases'
import { type Body, outcome } from '../command'

export const body: Body = async ({ context, args }) => {
  // Digits only: `Number` alone would take 1e2 for entry 100, and a purge cannot be undone.
  const entries = args.map((typed) => Number(/^#?(\d+)$/.exec(typed.trim())?.[1]))
  return outcome(
    await purgeAudit(context, { entries }),
    ({ purged }) => `Erased ${counted(purged.length, 'question')}.`,
  )
}
