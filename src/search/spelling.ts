import { stemmer } from 'stemmer'
import type { Matcher } from '../store/memory/match'
import { spellingsAmong } from '../store/memory/postings'
import type { Scope } from '../store/memory/scope'
import type { QuestionWord } from './question'

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz']
/** Shorter words have too many real neighbours for a slip to be told from another word. */
const SHORTEST_FOR_A_SLIP = 5
const SHORTEST_FOR_A_WRONG_LETTER = 7
/** A root has over half of a word's letters, and leaves an ending that is no mere slip. */
const ROOT = { letters: 5, ending: 3 }

/** Returns the word that the reader's own passages have and that is one slip away, or else that this one is built on. */
export function respell(
  scopes: readonly Scope[],
  matcher: Matcher,
  word: QuestionWord,
): QuestionWord | undefined {
  if (!/^[a-z]{1,24}$/.test(word.typed) || word.typed.length < SHORTEST_FOR_A_SLIP) return undefined
  const stems = [...new Set([...slipsOf(word.typed), ...rootsOf(word.typed)].map(stemmer))]
  const indexed = new Set(scopes.flatMap((scope) => spellingsAmong(scope, stems)))
  const stem = stems.find((candidate) => indexed.has(candidate) && matcher.knows(candidate))
  return stem === undefined ? undefined : { ...word, stem, parts: [], share: word.share * 0.8 }
}

/** Returns a word's beginnings, longest first. The stemmer leaves many endings on, as in "ownership" and "passwordless". */
function rootsOf(typed: string): string[] {
  const shortest = Math.max(ROOT.letters, Math.floor(typed.length / 2) + 1)
  const longest = typed.length - ROOT.ending
  return Array.from({ length: Math.max(0, longest - shortest + 1) }, (_, cut) =>
    typed.slice(0, longest - cut),
  )
}

/** Returns what the person may have meant, likeliest slip first. The first letter is rarely the wrong one. */
function slipsOf(typed: string): string[] {
  const cuts = Array.from(
    { length: typed.length },
    (_, at) => [typed.slice(0, at + 1), typed.slice(at + 1)] as const,
  )
  const inner = cuts.slice(0, -1)
  const swapped = inner.map(([head, tail]) => head + tail.charAt(1) + tail.charAt(0) + tail.slice(2))
  const missed = cuts.flatMap(([head, tail]) => LETTERS.map((letter) => head + letter + tail))
  const extra = inner.map(([head, tail]) => head + tail.slice(1))
  if (typed.length < SHORTEST_FOR_A_WRONG_LETTER)
    return [...swapped, ...missed, ...(typed.length > SHORTEST_FOR_A_SLIP ? extra : [])]
  const wrong = inner.flatMap(([head, tail]) => LETTERS.map((letter) => head + letter + tail.slice(1)))
  return [...swapped, ...missed, ...extra, ...wrong]
}
