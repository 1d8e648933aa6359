import type { Filter } from '../store/memory/gate'
import { type Hit, Matcher, type WantedTerm } from '../store/memory/match'
import type { Scope } from '../store/memory/scope'
import type { Question, QuestionWord } from './question'
import { respell } from './spelling'
import { synonymsOf } from './synonyms'

/** A visible passage that has some of the question's words. */
export type Candidate = Omit<Hit, 'scores'> & {
  /** What each word and hint of the question gave it. */
  scores: number[]
  /** Whether it has each of them. */
  has: boolean[]
  score: number
  /** How much of the question it has, by count of words rather than by their rarity. */
  covered: number
  /** Set on a turn that has none of the words, but stands beside one that has most. */
  isReply?: true
}

export type Found = {
  candidates: Candidate[]
  /** The weight of each term looked for. */
  weights: Map<string, number>
  /** The question's words that the reader's passages have, and those that they do not. */
  known: QuestionWord[]
  unknown: QuestionWord[]
  /** How many passages there were to choose from. */
  size: number
}

/** Where one word's terms are among those wanted: its forms, and its parts if it is an identifier. */
type Plan = { share: number; forms: number[]; parts: number[] }

const CANDIDATES = 80
const HINT_SHARE = 0.7
/** Only so many unknown words are tried as typos; more than that is another subject. */
const MOST_TYPOS = 2
const CONFIRMING_SHARE = 0.7

/** Returns the visible passages that best match the question's words. */
export function findCandidates(
  scopes: readonly Scope[],
  question: Question,
  filter: Filter,
  atLeast: number,
  matcher: Matcher = new Matcher(scopes),
): Found {
  const strange = question.words.filter(
    (word) => !matcher.knows(word.stem) && !formsOf(word).some(({ term }) => matcher.knows(term)),
  )
  const mends = strange.length <= MOST_TYPOS
  const words = question.words.map(
    (word) => (mends && strange.includes(word) && respell(scopes, matcher, word)) || word,
  )

  const wanted: WantedTerm[] = []
  const want = (term: WantedTerm): number => wanted.push(term) - 1
  const plans = words.map(
    (word): Plan => ({
      share: word.share,
      forms: formsOf(word)
        .filter(({ term }) => term === word.stem || matcher.mayKnow(term))
        .map(want),
      parts: word.parts.map((term) => want({ term, share: word.share / word.parts.length })),
    }),
  )
  for (const term of question.hints)
    plans.push({ share: 1, forms: [want({ term, share: HINT_SHARE })], parts: [] })

  const { hits, weights } = matcher.match(wanted, { filter, count: Math.max(CANDIDATES, atLeast) })
  const candidates = hits.map((hit) => toCandidate(hit, plans))

  // A guess at a strange word, from its spelling or its parts, stands only where the rest of the question does.
  const enough = Math.min(
    totalShare(words),
    Math.max(1.5, (totalShare(words) - totalShare(strange) + 1) * CONFIRMING_SHARE),
  )
  const isGuessed = (at: number): boolean =>
    candidates.some(({ has, covered }) => has[at] && covered >= enough)
  const isKnown = question.words.map((word, at) => !strange.includes(word) || isGuessed(at))
  return {
    candidates: candidates.filter(({ covered }) => covered > 0),
    weights: new Map(wanted.map(({ term }, at) => [term, weights[at] ?? 0])),
    known: words.filter((_, at) => isKnown[at]),
    unknown: question.words.filter((_, at) => !isKnown[at]),
    size: matcher.size,
  }
}

/** A word scores by its best form, plus its parts. A passage has it if it has a form, or every part. */
function toCandidate({ scope, seq, kind, ref, at, scores: byTerm }: Hit, plans: readonly Plan[]): Candidate {
  const candidate: Candidate = { scope, seq, kind, ref, at, scores: [], has: [], score: 0, covered: 0 }
  for (const { share, forms, parts } of plans) {
    let whole = 0
    for (const form of forms) whole = Math.max(whole, byTerm[form] ?? 0)
    let score = whole
    for (const part of parts) score += byTerm[part] ?? 0
    const has = whole > 0 || (parts.length > 0 && parts.every((part) => byTerm[part]))
    candidate.scores.push(score)
    candidate.has.push(has)
    candidate.score += score
    if (has) candidate.covered += share
  }
  return candidate
}

export function totalShare(words: readonly QuestionWord[]): number {
  return words.reduce((sum, { share }) => sum + share, 0)
}

/** Returns the terms that count as this word: itself, its synonyms, and its compounds. */
function formsOf({ stem, joined, share }: QuestionWord): WantedTerm[] {
  const others = [...synonymsOf(stem), ...joined.map((term) => [term, 1] as const)]
  return [
    { term: stem, share },
    ...others.map(([term, nearness]) => ({ term, share: share * nearness, standsFor: stem })),
  ]
}
