import { type Context, requireOwner, workspaceOf } from '../../access/context'
import type { Read } from '../../access/view'
import { ANSWERS_PER_QUESTION, grantsOf, type Offer } from '../../market/offer'
import { readHere } from '../../memories/local'
import { notShared, type Reply, replyWith } from '../../reply'
import { searchAnswers } from '../../search/search'
import { toQuestion } from '../../search/to-question'

export type AnswerBuyerParameters = { offer: Pick<Offer, 'folders' | 'branch'>; question: string }

/** Returns what a buyer of the offer would be told right now. It takes no payment and records no sale. */
export async function answerBuyer(context: Context, parameters: AnswerBuyerParameters): Promise<Reply> {
  requireOwner(context, 'sell')
  const question = toQuestion(parameters.question)
  const grants = grantsOf(parameters.offer)
  if (grants.length === 0) return notShared()
  const read: Read = {
    tool: 'search',
    subject: question,
    answer: ({ scopes }) =>
      replyWith(
        searchAnswers(scopes, {
          question,
          limit: ANSWERS_PER_QUESTION,
          now: context.machine.now(),
          filter: {},
        }),
        'Nothing in the offered folders answers that.',
      ),
  }
  return readHere(context, workspaceOf(context), read, grants)
}
