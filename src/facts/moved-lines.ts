import type { LocalContext } from '../access/admit'
import { localView } from '../access/view'
import type { Checkout } from '../project/project'
import type { Move } from '../reply'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { readSources } from '../sources/refresh'
import type { StoredEvidence } from '../store/memory/facts'
import type { Passage } from '../store/memory/passage'
import { detailsOf, factsOnTopics } from '../store/memory/read-facts'
import { passageById } from '../store/memory/read-passages'
import { describeMove } from '../text/fact-notes'
import { splitLines } from '../text/line-range'
import { gistTopic } from './draft-fact'

export type Rewrite = { text: string; supersedes: readonly string[]; evidence: readonly string[] }

const MOST_TWINS = 10

/**
 * Returns where some typed line ranges have gone, of those that the fact being confirmed or replaced cites
 * already. Its writer copied them from that fact, and today they may be the numbers of other code.
 */
export async function movedLines(
  context: LocalContext,
  checkout: Checkout,
  { text, supersedes, evidence }: Rewrite,
): Promise<Move[]> {
  const ranges = evidence.map((typed) => typed.trim()).filter((typed) => splitLines(typed).lines)
  if (ranges.length === 0) return []
  const known = localView(context, checkout).scope
  const citedBy = (fact: Passage): StoredEvidence[] =>
    detailsOf(known, fact).evidence.filter(({ ref }) => ranges.includes(ref))
  const earlier = [
    ...supersedes.flatMap((id) => passageById(known, id, { kinds: ['fact'] }) ?? []),
    ...factsOnTopics(known, [gistTopic(checkout.store, text)], MOST_TWINS),
  ].find((fact) => citedBy(fact).length > 0)
  if (!earlier) return []

  await readSources(context, checkout, LOCAL_SOURCES)
  const { followEvidence } = await import('./follow-evidence')
  const { scope } = localView(context, checkout)
  const followed = await followEvidence(checkout.repo, scope, earlier, citedBy(earlier))
  return followed.flatMap(({ move }) => (move?.to ? move : []))
}

/** Lines that could not be traced are taken as typed, since the writer may have looked at them. */
export function describeRecited(move: Move): string {
  return move.fate === 'moved'
    ? `${describeMove(move)} The fact cites it there.`
    : `The code that was at ${move.from.ref} could not be traced. Check that those lines are still the right ones.`
}
