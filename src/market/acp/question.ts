import { z } from 'zod'
import { LIMITS } from '../../limits'

const question = z.string().trim().min(1).max(LIMITS.questionCharacters)
const Requirement = z.union([
  question,
  z.object({ query: question }).transform(({ query }) => query),
  z.object({ question }).transform((fields) => fields.question),
])

/** Returns the question in a job's requirement, which is `{"query": …}`, `{"question": …}` or plain text. */
export function questionIn(requirement: string): string | undefined {
  let content: unknown = requirement
  try {
    if (/^\s*["{[]/.test(requirement)) content = JSON.parse(requirement)
  } catch {
    // Not JSON after all, so it is the question itself.
  }
  return Requirement.safeParse(content).data
}
