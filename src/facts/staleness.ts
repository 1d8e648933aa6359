import { blobOf } from '../store/memory/code-map'
import type { StoredEvidence } from '../store/memory/facts'
import { isLeftOut } from '../store/memory/gaps'
import type { Passage } from '../store/memory/passage'
import { archiveEntriesOf, detailsOf } from '../store/memory/read-facts'
import { passageById, passagesBySeq } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { fateOf } from './fingerprint'
import { gistOf } from './sentences/gist'

/** Why a fact may be out of date, and the file that is to blame, if one is. */
export type Doubt = { reason: string; path?: string }

/** Returns the reasons, from what this reader sees alone, why a fact may be out of date. */
export function doubtsAbout(
  scope: Scope,
  fact: Passage,
  evidence: readonly StoredEvidence[],
  seen: Set<number> = new Set(),
): Doubt[] {
  seen.add(fact.seq)
  return evidence.flatMap((each) =>
    each.kind === 'fact' ? doubtsAboutBasis(scope, each.ref, seen) : doubtsAboutCode(scope, each),
  )
}

/** Returns the doubt that one piece of evidence raises, if it is code that has changed or gone. */
export function doubtsAboutCode(scope: Scope, evidence: StoredEvidence): Doubt[] {
  const { ref, fingerprint } = evidence
  const fate = fateOf(scope, evidence)
  if (!fingerprint || fate === 'same') return []
  return [{ reason: `${ref} ${fate === 'gone' ? 'is gone' : 'has changed'}`, path: fingerprint.path }]
}

function doubtsAboutBasis(scope: Scope, id: string, seen: Set<number>): Doubt[] {
  const basis = passageById(scope, id, { archived: true })
  if (!basis || seen.has(basis.seq)) return []
  const retirement = archiveEntriesOf(scope, basis).findLast(({ restoredAt }) => restoredAt === null)
  if (!retirement)
    return doubtsAbout(scope, basis, detailsOf(scope, basis).evidence, seen).map((doubt) => ({
      ...doubt,
      reason: `fact ${id}, which it rests on, is stale`,
    }))
  seen.add(basis.seq)
  const { successor } = retirement
  // A fact may cite the one that it replaces, and a fact restated with more detail is still that fact.
  if (successor !== null && seen.has(successor)) return []
  const [heir] = successor === null ? [] : passagesBySeq(scope, [successor], { archived: true })
  if (heir && gistOf(heir.text) === gistOf(basis.text)) return doubtsAboutBasis(scope, heir.id, seen)
  return [{ reason: `fact ${id}, which it rests on, was ${successor === null ? 'retracted' : 'superseded'}` }]
}

/** Returns a fact's evidence that cannot be cited again as it is: code that has gone or moved, and retired facts. */
export function lapsedEvidence(scope: Scope, fact: Passage): StoredEvidence[] {
  return detailsOf(scope, fact).evidence.filter((each) => {
    const { kind, ref, fingerprint } = each
    if (fingerprint && isLeftOut(scope, fingerprint.path)) return false
    if (fingerprint) return blobOf(scope, fingerprint.path) === undefined || fateOf(scope, each) === 'gone'
    return kind === 'fact' && !passageById(scope, ref) && doubtsAbout(scope, fact, [each]).length > 0
  })
}

/** Returns the fields that say a fact is stale, or none. */
export function staleness(doubts: readonly Doubt[]): { stale?: true; staleReason?: string } {
  const reasons = new Set(doubts.map(({ reason }) => reason))
  return reasons.size > 0 ? { stale: true, staleReason: [...reasons].join('; ') } : {}
}
