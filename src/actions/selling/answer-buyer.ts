import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { ANSWERS_PER_QUESTION, grantsOf, type Offer } from '../../market/offer'
import { answerWithin } from '../../memories/answer-within'
import type { Query } from '../../memories/memory'
import { projectIdOf } from '../../project/identity'
import { notShared, type Reply, replyWith } from '../../reply'
import { searchAnswers } from '../../search/search'
import { toQuestion } from '../../search/to-question'

export type AnswerBuyerParameters = { offer: Pick<Offer, 'folders' | 'branch' | 'project'>; question: string }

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
  if ((await projectIdOf(checkout)) === parameters.offer.project) return reply
  throw new KnosError(
    'other_project',
    `A different repo is now at ${checkout.repo.root}, so nothing is sold.`,
    {
      hint: 'Run `knos sell` again to offer this one.',
    },
  )
}
