import type { Passage } from '../../store/memory/passage'
import { stemsOf } from '../../text/words'
import { type Asked, countAsked } from './asked'
import { isQuestion, onlyBegins, sentencesOf } from './cues'
import type { Dialogue } from './dialogue'

/** How much of an old question must be in the new one for them to be the same. */
const SAME_QUESTION = 0.5

/** Returns whether a turn only asks what is being asked now, and states nothing about it. */
export function asksTheSame(asked: Asked, { kind, author, text }: Passage): boolean {
  if (kind !== 'session' || author !== 'person') return false
  const onIt = sentencesOf(text).filter((sentence) => countAsked(asked, sentence) > 0)
  return (
    onIt.length > 0 &&
    onIt.every(isQuestion) &&
    countAsked(asked, text) >= new Set(stemsOf(text)).size * SAME_QUESTION
  )
}

/** Returns what the assistant said to a question, unless it had only begun. */
export function answerTo(dialogue: Dialogue, question: Passage): Passage | undefined {
  const closing = dialogue.closing(question)
  return closing && !onlyBegins(closing.text) ? closing : undefined
}
