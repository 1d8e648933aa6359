import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import type { Reply } from '../reply'
import { replyWith } from '../reply'
import type { Search } from './rank'
import { searchMemory } from './search'
import { mayBePasted } from './to-question'

const NOTHING = 'Nothing in memory answers that.'
/** A path, a sha, or a name such as `Queue.push`, `retryDelay` or `retry_delay`. */
const MAY_NAME_CODE =
  /\w[./]\w|\w\/(?:\s|$)|\b[\da-f]{7,64}\b|\b(?:[Ww]ho|[Ww]hen|[Ww]hy|[Hh]istory)\b.*(?:[a-z][A-Z]|\w(?:_|::)\w|`)/

/** Returns the reply to a question. What only some questions need is loaded only for those. */
export async function answerQuestion(view: View, search: Search): Promise<Reply> {
  const { question } = search
  const paste = mayBePasted(question) && (await import('./pasted/read-paste')).readPaste(question)
  if (paste)
    return replyWith((await import('./pasted/answer-paste')).answersToPaste(view, paste, search), NOTHING)
  const named =
    MAY_NAME_CODE.test(question) && (await (await import('./history/named')).answersOnNamed(view, search))
  if (named) return replyWith(named, NOTHING)
  const { answers, isWeak } = searchMemory(scopesOf(view), search)
  return { ...replyWith(answers, NOTHING), ...(isWeak && answers.length > 0 && { weak: true }) }
}
