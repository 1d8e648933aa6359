import { scopesOf, type View } from '../access/view'
import { type Reply, replyWith } from '../reply'
import type { Search } from './rank'
import { searchAnswers } from './search'

/** Returns the reply to a question. */
export async function answerQuestion(view: View, search: Search): Promise<Reply> {
  return replyWith(searchAnswers(scopesOf(view), search), 'Nothing in memory answers that.')
}
