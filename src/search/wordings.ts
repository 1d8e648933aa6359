import type { Scope } from '../store/memory/scope'
import type { Candidate } from './find'
import { totalShare } from './find'
import { fuseWithScores } from './fuse'
import { isAnswerable } from './relevance'
import type { Shortlist } from './shortlist'

type KeyOf = (candidate: Candidate) => string

/** Two wordings agree on a passage that has this much of each, among the first few of both. */
const AGREEING = { share: 0.7, places: 5 }
const NAME_WORDS = 2

/** Returns the candidates of several wordings as one list, by reciprocal rank; none if they are about something else. */
export function fuseShortlists(scopes: readonly Scope[], shortlists: readonly Shortlist[]): Candidate[] {
  // Each store counts its own `seq`.
  const keyOf: KeyOf = ({ scope, seq }) => `${scopes.indexOf(scope)} ${seq}`
  const answerable = shortlists.filter(({ found }) => isAnswerable(found))
  if (answerable[0] !== shortlists[0] && !isRescued(shortlists, answerable, keyOf)) return []
  // Somebody who asks for a name wants that name, and no wording is as exact.
  const [first] = answerable
  const isName = first && first.question.hints.length > 0 && first.question.words.length <= NAME_WORDS
  const lists = [...answerable, ...(isName ? [first, first] : [])].map(({ candidates }) => candidates)
  return fuseWithScores(lists, keyOf).map(({ item, score }) => ({ ...item, score }))
}

/**
 * Returns whether other wordings show that a question had only the wrong words. Of several, one may hit on something
 * by chance. Rewording keeps the subject, so an unknown word that is kept is the subject, and memory lacks it.
 */
function isRescued(
  shortlists: readonly Shortlist[],
  answerable: readonly Shortlist[],
  keyOf: KeyOf,
): boolean {
  const hits = answerable.map(({ candidates, question }) =>
    candidates
      .slice(0, AGREEING.places)
      .filter(({ covered }) => covered >= totalShare(question.words) * AGREEING.share),
  )
  const keys = hits.flatMap((some) => some.map(keyOf))
  if (new Set(keys).size < keys.length) return true
  const unknown = shortlists.flatMap(({ found }) => found.unknown.map(({ stem }) => stem))
  const keepsUnknown = new Set(unknown).size < unknown.length
  return (
    !keepsUnknown &&
    hits.filter((some) => some.length > 0).length * 2 >= shortlists.length - 1 &&
    keys.length > 0
  )
}
