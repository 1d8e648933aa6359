import type { SourceKind } from '../reply'
import { type Found, totalShare } from './find'

/** Between these sizes, a memory goes from lacking many everyday words to lacking almost none. */
const SMALL_MEMORY = 300
const LARGE_MEMORY = 3000
/** How many matched words it takes to outweigh an unknown one, in a small memory and in a large one. */
const OUTWEIGHING = { small: 1, large: 3.5 }
/** In a large memory, some passage must have this much of the question: scattered words prove nothing. */
const LEAST_TOGETHER = 0.3
/** An unknown name is surer to be the subject than an unknown word is. */
const NAME_SURCHARGE = 0.5
const SEVERAL_WORDS = 3

/** Returns whether the question is about something that the reader's passages speak of. It counts words, rare or not. */
export function isAnswerable({ candidates, known, unknown, size }: Found): boolean {
  const together = Math.max(0, ...candidates.map(({ covered }) => covered))
  const missing = totalShare(unknown) + unknown.filter(({ isName }) => isName).length * NAME_SURCHARGE
  // A fact or a turn is short, so it often lacks one plain word of a question that it answers.
  const hasTheRest = (kind: SourceKind): boolean =>
    missing <= 1 && candidates.some((each) => each.kind === kind && each.covered >= totalShare(known))
  const namesSomething = known.length > 1 && known.some(({ isName }) => isName)
  if (namesSomething && hasTheRest('fact')) return true
  if ((namesSomething || totalShare(known) >= SEVERAL_WORDS) && hasTheRest('session')) return true
  const breadth = breadthOf(size)
  const outweighing = OUTWEIGHING.small + (OUTWEIGHING.large - OUTWEIGHING.small) * breadth
  return (
    together > 0 &&
    together >= missing * outweighing &&
    together >= totalShare(known) * LEAST_TOGETHER * breadth
  )
}

function breadthOf(size: number): number {
  return Math.min(1, Math.max(0, Math.log(size / SMALL_MEMORY) / Math.log(LARGE_MEMORY / SMALL_MEMORY)))
}
