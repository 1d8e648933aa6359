import type { Attributed } from '../hub/attribute'
import type { Hub } from '../hub/hub'
import type { Answer, Reply } from '../reply'
import { everyAnswer, keepAnswers } from '../reply'
import { asSigned } from '../team/ask-hub'
import { namesIn } from '../team/member-names'
import type { Memory, Query } from './memory'

/** Returns a hub's memory as a member's own knos would show it: a person in each label, and no signatures. */
export function withNames({ machine, team }: Hub, memory: Memory): Memory {
  return {
    async answer<Result extends Reply>(query: Query<Result>): Promise<Result | Reply> {
      const { origins, ...reply } = (await memory.answer(query)) as Attributed<Reply>
      const owners = Object.values(origins).map(({ owner }) => owner)
      const nameOf = await namesIn(machine, team, owners)
      const named = new Map<Answer, Answer | undefined>()
      for (const answer of everyAnswer(reply.answers)) {
        const origin = origins[answer.id]
        if (!origin) continue
        const from = { name: nameOf(origin.owner) ?? origin.owner, repo: answer.source.repo, namesRepo: true }
        named.set(answer, await asSigned(team, answer, origin, from))
      }
      return { ...reply, answers: keepAnswers(reply.answers, (answer) => named.get(answer)) }
    },
  }
}
