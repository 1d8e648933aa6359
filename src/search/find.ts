import type { Filter } from '../store/gate'
import { type Hit, Matcher, type WantedTerm } from '../store/match'
import type { Scope } from '../store/scope'
import type { Question, QuestionWord } from './question'
import { respell } from './spelling'

/** A visible passage that has some of the question's words. */
export type Candidate = Hit & {
  score: number
  /** How much of the question it has, by count of words rather than by their rarity. */
  covered: number
}

export type Found = {
  candidates: Candidate[]
  /** The weight of each term looked for. */
  weights: Map<string, number>
  /** How much of the question is in words that the reader's passages have, and how much is not. */
  known: number
  unknown: number
  /** How many passages there were to choose from. */
  size: number
}

const CANDIDATES = 120
const HINT_SHARE = 0.7
/** Only so many unknown words are tried as typos; more than that is another subject. */
const MOST_TYPOS = 2

/** Returns the visible passages that best match the question's words. */
export function findCandidates(
  scopes: readonly Scope[],
  question: Question,
  filter: Filter,
  atLeast: number,
): Found {
  const matcher = new Matcher(scopes)
  const isKnown = ({ stem, parts }: QuestionWord): boolean =>
    matcher.knows(stem) || (parts.length > 0 && parts.every((part) => matcher.knows(part)))
  const strange = question.words.filter((word) => !isKnown(word))
  const tries = strange.length <= MOST_TYPOS
  const meant = question.words.map((word) =>
    strange.includes(word) ? (tries ? respell(scopes, matcher, word) : undefined) : word,
  )
  const words = meant.filter((word) => word !== undefined)
  const unknown = question.words.filter((_, at) => !meant[at])

  const shares = new Map<string, number>(question.hints.map((hint) => [hint, HINT_SHARE]))
  const want = (term: string, share: number): unknown =>
    shares.set(term, Math.max(share, shares.get(term) ?? 0))
  for (const { stem, share } of words) want(stem, share)
  for (const { parts, share } of [...words, ...unknown])
    for (const part of parts) want(part, share / parts.length)
  const wanted: WantedTerm[] = [...shares].map(([term, share]) => ({ term, share }))
  const position = new Map(wanted.map(({ term }, at) => [term, at]))

  const { hits, weights } = matcher.match(wanted, { filter, count: Math.max(CANDIDATES, atLeast) })
  const candidates = hits.map((hit): Candidate => {
    const has = (term: string): boolean => (hit.scores[position.get(term) ?? -1] ?? 0) > 0
    const held = words.filter(({ stem, parts }) => has(stem) || (parts.length > 0 && parts.every(has)))
    const covered = totalShare(held) + (question.hints.some(has) ? 1 : 0)
    return { ...hit, covered, score: hit.scores.reduce((sum, score) => sum + score, 0) }
  })
  return {
    candidates: candidates.filter(({ covered }) => covered > 0),
    weights: new Map(wanted.map(({ term }, at) => [term, weights[at] ?? 0])),
    known: totalShare(words),
    unknown: totalShare(unknown),
    size: matcher.size,
  }
}

function totalShare(words: readonly QuestionWord[]): number {
  return words.reduce((sum, { share }) => sum + share, 0)
}
