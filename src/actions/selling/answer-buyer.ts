import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { ANSWERS_PER_QUESTION, grantsOf, type Offer } from '../../market/offer'
import { offerTrouble } from '../../market/on-sale'
import { answerWithin } from '../../memories/answer-within'
import type { Query } from '../../memories/memory'
import { notShared, type Reply, replyWith } from '../../reply'
import { searchAnswers } from '../../search/search'
import { toQuestion } from '../../search/to-question'

export type AnswerBuyerParameters = { offer: Omit<Offer, 'price'>; question: string }

/** Returns what a buyer of the offer would be told right now. It takes no payment and records no sale. */
export async function answerBuyer(context: Context, parameters: AnswerBuyerParameters): Promise<Reply> {
  requireOwner(context, 'sell')
  const question = toQuestion(parameters.question)
  const grants = grantsOf(parameters.offer)
  if (grants.length === 0) return notShared()
  const query: Query = {
    tool: 'search',
    subject: question,
    answer: ({ scope }) =>
      replyWith(
        searchAnswers([scope], {
          question,
          limit: ANSWERS_PER_QUESTION,
          now: context.machine.now(),
          filter: {},
        }),
        'Nothing in the offered folders answers that.',
      ),
  }
  const checkout = checkoutOf(context)
  const reply = await answerWithin(context, checkout, grants, query)
  // Asked last, because catching up read whatever was there by then.
  const trouble = await offerTrouble(checkout, parameters.offer)
  if (trouble) throw trouble
  return reply
}
