import { marksOf } from '../facts/marks'
import type { Provenance } from '../remote/hub/routes'
import type { Answer, Reply } from '../reply'
import { everyAnswer, withAnswers } from '../reply'
import { toAnswer } from '../search/answer'
import { passageById } from '../store/memory/read-passages'
import { hasPassage } from '../store/memory/write-passages'
import type { Located } from './disputes'
import { isLater, locate, rivalsOf } from './disputes'
import type { Readable } from './readable'

/** A reply from a hub, with where each of its answers is from. */
export type Attributed<Result extends Reply> = Result & { origins: Record<string, Provenance> }

/** A fact that everybody corrects must not crowd out the rest. */
const MOST_RIVALS = 3

/** Returns a reply with each correction ahead of the fact that it disputes, and with the owner and repo of every answer. */
export function attribute<Result extends Reply>(
  slices: readonly Readable[],
  reply: Result,
): Attributed<Result> {
  const holders = new Map<string, Readable>()
  const origins: Record<string, Provenance> = {}
  const note = (id: string): Located | undefined => {
    for (const from of slices) {
      const passage = hasPassage(from.slice.store, id) && passageById(from.scope, id)
      if (!passage) continue
      const fact = passage.kind === 'fact' ? locate(from, passage) : undefined
      const { owner, manifest } = from.slice.record
      holders.set(id, from)
      origins[id] = { owner, place: manifest.place, ...(fact && { signed: fact.signed }) }
      return fact
    }
    return undefined
  }
  const facts = everyAnswer(reply.answers).flatMap(({ id }) => note(id) ?? [])
  const rivals = new Map(
    [...rivalsOf(slices, facts)].map(([fact, others]) => [fact.passage.id, { fact, others }]),
  )

  const ordered = new Map<string, Answer>()
  for (const answer of reply.answers) {
    const { fact, others = [] } = rivals.get(answer.id) ?? {}
    const later = others.filter((other) => fact && isLater(other, fact)).slice(0, MOST_RIVALS)
    for (const { from, passage } of later) {
      note(passage.id)
      const given = ordered.get(passage.id) ?? {
        ...toAnswer(from.scope, passage),
        ...marksOf(from.scope, passage),
      }
      ordered.set(passage.id, {
        ...given,
        conflictsWith: [...new Set([...(given.conflictsWith ?? []), answer.id])],
      })
    }
    ordered.set(answer.id, {
      ...answer,
      ...(others.length > 0 && { conflictsWith: idsOf(others) }),
      ...(later.length > 0 && { disputedBy: idsOf(later) }),
    })
  }
  const cited = withAnswers({ ...reply, answers: [...ordered.values()] }, (answer) => {
    const record = holders.get(answer.id)?.slice.record
    return { ...answer, source: { ...answer.source, owner: record?.owner, repo: record?.manifest.repo.name } }
  })
  return { ...cited, origins }
}

function idsOf(facts: readonly Located[]): string[] {
  return [...new Set(facts.map(({ passage }) => passage.id))]
}
