import { checkLimit, LIMITS, requireText } from '../limits'

const MOST_WORDINGS = 4

/** Returns the question trimmed. Throws if it is empty or too long. */
export function toQuestion(typed: string): string {
  return requireText('The question', typed, LIMITS.questionCharacters, '"why did we drop Redis?"')
}

/** Returns the text, or if it is a log too long to be a question, the lines of it that matter. */
export async function fitPasted(typed: string): Promise<string> {
  if (typed.length <= LIMITS.questionCharacters || !mayBePasted(typed)) return typed
  checkLimit('The log', typed.length, LIMITS.messageCharacters)
  return (await import('./pasted/read-paste')).condense(typed, LIMITS.questionCharacters) ?? typed
}

/** Returns whether a text is worth reading as a trace or log. Most questions are not, and load no code for it. */
export function mayBePasted(text: string): boolean {
  return (
    /\n|(?:error|exception|fatal|panic)\S{0,12}:/i.test(text) ||
    /\b(?:ERROR|FATAL|ERR)\b|panicked at/.test(text)
  )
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
