import { KnosError } from './errors'
import { grouped } from './text/phrases'

/** Every bound on what a caller may send or get. docs/commands.md lists them. */
export const LIMITS = {
  questionCharacters: 4000,
  factCharacters: 20_000,
  /** What `done` leaves for whoever comes next. */
  noteCharacters: 4000,
  /** A topic, key, reason, rule or path. */
  nameCharacters: 1000,
  /** Paths on one fact or claim. */
  paths: 200,
  /** Pieces of evidence on one fact. */
  evidence: 50,
  urlCharacters: 4000,
  /** One file given to `facts import`. */
  importBytes: 100_000_000,
  results: 100,
  /** Folders in one `share`, which is one transaction. */
  sharedFolders: 50,
  fileBytes: 5_000_000,
  lineCharacters: 20_000,
  /** One commit message or session turn. */
  messageCharacters: 400_000,
  /** One reply to `show` or `read` on a file. */
  shownCharacters: 40_000,
} as const

/** Throws unless `size` is within `limit`. */
export function checkLimit(what: string, size: number, limit: number, unit: string = 'characters'): void {
  if (size <= limit) return
  throw new KnosError('too_large', `${what} has ${grouped(size)} ${unit}; the limit is ${grouped(limit)}.`, {
    hint: 'Shorten it, or split it in parts.',
  })
}

/** Returns the text trimmed. Throws if that leaves nothing, or more than `limit` characters. */
export function requireText(what: string, text: string, limit: number, example: string): string {
  checkLimit(what, text.length, limit)
  if (!text.trim())
    throw new KnosError('empty', `${what} is empty.`, { hint: `Give one, such as ${example}.` })
  return text.trim()
}

/** Returns how many results to give. Throws unless that is a whole number within the limit. */
export function resultLimit(limit: number | undefined, usual: number): number {
  if (limit === undefined) return usual
  if (Number.isInteger(limit) && limit >= 1 && limit <= LIMITS.results) return limit
  throw new KnosError('bad_limit', `The limit must be a whole number from 1 to ${LIMITS.results}.`, {
    hint: `Leave it out to get ${usual}.`,
  })
}
