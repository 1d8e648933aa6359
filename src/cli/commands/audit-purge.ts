import { purgeAudit } from '../../actions/sharing/purge-audit'
import { counted } from '../../text/phrases'
import { type Body, outcome } from '../command'

export const body: Body = async ({ context, args }) => {
  const entries = args.map((typed) => Number(typed.replace(/^#/, '')))
  return outcome(
    await purgeAudit(context, { entries }),
    ({ purged }) => `Erased ${counted(purged.length, 'question')}.`,
  )
}
