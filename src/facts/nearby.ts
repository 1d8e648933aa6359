import type { Passage } from '../store/memory/passage'
import { newestFactsWith } from '../store/memory/postings'
import { passagesBySeq } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'
import type { FactDraft } from './draft-fact'

/** Each is a look in the index. The longest tend to be the rarest. */
const MOST_WORDS = 8
/** A word that this many facts have says little of what one is about. */
const COMMON = 16
const FACTS_READ = 6
/** How much of the shorter fact the two must share, unless they have one subject. */
const LEAST_SHARED = 0.3
const FILLER = new Set(stemsOf('use now new always never instead make need keep'))

/**
 * Returns the current facts, closest first, that a new one may replace although no rule can tell. It is
 * for the writer to judge, so this only counts the words that they share.
 */
export function findNearby(scope: Scope, draft: FactDraft): Passage[] {
  const words = wordsIn(draft.text)
  const leads = new Map<number, number>()
  for (const word of [...words].sort((a, b) => b.length - a.length).slice(0, MOST_WORDS)) {
    const seqs = newestFactsWith(scope, word, COMMON)
    if (seqs.length < COMMON) for (const seq of seqs) leads.set(seq, (leads.get(seq) ?? 0) + 1 / seqs.length)
  }
  if (leads.size === 0) return []
  const best = [...leads].sort(([older, a], [newer, b]) => b - a || newer - older).slice(0, FACTS_READ)

  const closeness = (fact: Passage): number => {
    const theirs = wordsIn(fact.text)
    const shared = [...words].filter((word) => theirs.has(word)).length
    const isOneSubject = fact.name !== null && fact.name.toLowerCase() === draft.about?.toLowerCase()
    return shared / Math.min(words.size, theirs.size) + (isOneSubject ? LEAST_SHARED : 0)
  }
  return passagesBySeq(
    scope,
    best.map(([seq]) => seq),
  )
    .filter((fact) => !(fact.key && draft.key && fact.key !== draft.key))
    .map((fact) => ({ fact, close: closeness(fact) }))
    .filter(({ close }) => close >= LEAST_SHARED)
    .sort((a, b) => b.close - a.close || b.fact.seq - a.fact.seq)
    .map(({ fact }) => fact)
}

function wordsIn(text: string): Set<string> {
  return new Set(stemsOf(text).filter((stem) => !FILLER.has(stem)))
}
