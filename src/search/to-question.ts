import { LIMITS, requireText } from '../limits'

/** Returns the question trimmed. Throws if it is empty or too long. */
export function toQuestion(typed: string): string {
  return requireText('The question', typed, LIMITS.questionCharacters, '"why did we drop Redis?"')
}
