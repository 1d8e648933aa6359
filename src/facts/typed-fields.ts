import { checkLimit, LIMITS, requireText } from '../limits'

/** Returns a fact's words as they are kept. Throws if there are none, or too many. */
export function factText(typed: string): string {
  return requireText('The fact', typed, LIMITS.factCharacters, '"Jobs live in Postgres"').toWellFormed()
}

/** Returns a subject or key as it is kept, or undefined for a blank one. */
export function optionalName(what: string, typed: string | undefined): string | undefined {
  checkLimit(what, typed?.length ?? 0, LIMITS.nameCharacters)
  return typed?.trim().toWellFormed().normalize() || undefined
}
