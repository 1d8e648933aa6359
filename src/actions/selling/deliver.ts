import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { narrowOffer, type Offer } from '../../market/offer'
import type { Reply } from '../../reply'
import { everyAnswer } from '../../reply'
import { type AuditedRead, appendAudit } from '../../store/access/audit'
import { counted } from '../../text/phrases'
import { answerBuyer } from './answer-buyer'

export type DeliverParameters = {
  offer: Offer
  /** The folders on offer when the buyer paid. */
  folders: readonly string[]
  buyer: string
  question: string
  /** What was paid, and in which transaction or job. */
  payment: string
}

/** Returns a paid answer, through the gate as it is now, once the audit trail has it. */
export async function deliver(context: Context, parameters: DeliverParameters): Promise<Reply> {
  requireOwner(context, 'sell')
  const { offer, folders, buyer, question, payment } = parameters
  const journal = (outcome: AuditedRead['outcome'], reply?: Reply): void => {
    appendAudit(checkoutOf(context).access, {
      at: context.machine.now(),
      reader: buyer,
      question,
      outcome,
      payment,
      blockNumber: null,
      via: 'sale',
      tool: 'search',
      answers: everyAnswer(reply?.answers ?? []).map(({ id }) => id),
    })
  }
  const reply = await answerBuyer(context, { offer: narrowOffer(offer, folders), question }).catch(
    (error: unknown) => {
      journal('failed')
      throw error
    },
  )
  journal(reply.status === 'not_shared' ? 'denied' : 'allowed', reply)
  context.onNotice(`Gave ${buyer} ${counted(reply.answers.length, 'answer')}: ${payment}.`)
  return reply
}
