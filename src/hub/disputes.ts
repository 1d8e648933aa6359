import { gistOf } from '../facts/sentences/gist'
import { isSameRepo } from '../sharing/teams/team-ids'
import { factsDisputing } from '../store/memory/corrections'
import type { Passage } from '../store/memory/passage'
import type { SignedFact } from '../store/memory/slice-item'
import { signedOf } from '../store/memory/slice-store'
import type { Readable } from './readable'

/** A fact that a member may read, with the slice that it is from. */
export type Located = { from: Readable; passage: Passage; signed: SignedFact }

export function locate(from: Readable, passage: Passage): Located {
  return { from, passage, signed: signedOf(from.scope, passage) }
}

/** Returns, for each fact, the readable facts that it is in dispute with: one corrects the other, or they have one key. */
export function rivalsOf(slices: readonly Readable[], facts: readonly Located[]): Map<Located, Located[]> {
  const asked = {
    ids: facts.map(({ passage }) => passage.id),
    targets: facts.flatMap(({ signed }) => signed.fact.corrects),
    keys: facts.flatMap(({ passage }) => passage.key ?? []),
  }
  const near =
    facts.length === 0
      ? []
      : slices.flatMap((from) => factsDisputing(from.scope, asked).map((each) => locate(from, each)))
  return new Map(facts.map((fact) => [fact, near.filter((other) => areInDispute(fact, other))]))
}

/** Returns whether the first has had the last word. A sender's clock counts for no later than its slice came. */
export function isLater(one: Located, other: Located): boolean {
  const when = ({ signed, from }: Located): number =>
    Math.min(signed.fact.affirmedAt, from.slice.record.syncedAt)
  return when(one) === when(other)
    ? one.signed.fact.corrects.includes(other.passage.id)
    : when(one) > when(other)
}

function areInDispute(one: Located, other: Located): boolean {
  if (one.passage.id === other.passage.id) return false
  if (
    one.signed.fact.corrects.includes(other.passage.id) ||
    other.signed.fact.corrects.includes(one.passage.id)
  )
    return true
  const [ours, theirs] = [one, other].map(({ from }) => from.slice.record.manifest.repo.marks) as [
    string[],
    string[],
  ]
  return (
    one.passage.key !== null &&
    one.passage.key === other.passage.key &&
    isSameRepo(ours, theirs) &&
    gistOf(one.passage.text) !== gistOf(other.passage.text)
  )
}
