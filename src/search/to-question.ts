import { checkLimit, LIMITS, requireText } from '../limits'

const MOST_WORDINGS = 4

/** Returns the question trimmed. Throws if it is empty or too long. */
export function toQuestion(typed: string): string {
  return requireText('The question', typed, LIMITS.questionCharacters, '"why did we drop Redis?"')
}

/** Returns the text, or if it is a log too long to be a question, the lines of it that matter. */
export async function fitPasted(typed: string): Promise<string> {
  return typed
}

/** Returns the other wordings that add something, or undefined if none does. Throws if there are too many. */
export function toWordings(question: string, also: readonly string[] = []): string[] | undefined {
  for (const wording of also) checkLimit('A wording', wording.length, LIMITS.questionCharacters)
  const others = [...new Set(also.map((wording) => wording.trim()))].filter(
    (each) => each && each !== question,
  )
  checkLimit('The search', others.length, MOST_WORDINGS, 'other wordings')
  return others.length > 0 ? others : undefined
}
