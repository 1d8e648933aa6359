import type { Context } from '../access/context'
import type { Checkout } from '../project/project'
import type { Answer, Reply } from '../reply'
import { everyAnswer, notShared } from '../reply'
import type { Whose } from '../sharing/live-shares'
import { liveShares } from '../sharing/live-shares'
import { suspensionIn } from '../sharing/suspension'
import type { AuditedRead } from '../store/access/audit'
import { appendAudit } from '../store/access/audit'
import { answerWithin } from './answer-within'
import type { Memory } from './memory'

/** How often a query starts again because its shares changed under it, before it is denied. */
const TRIES = 3

/**
 * Returns the part of a project that one reader's grants show. Each query asks the chain, and is audited.
 * It fails if `outOfTime` rejects before the chain has answered.
 */
export function grantedMemory(
  context: Context,
  checkout: Checkout,
  whose: Whose,
  outOfTime?: Promise<never>,
): Memory {
  const { caller, machine } = context
  const { access } = checkout
  return {
    async answer(query): Promise<Reply> {
      let blockNumber: number | null = null
      let teams: string[] = []
      const audit = (outcome: AuditedRead['outcome'], answers: readonly Answer[] = []): true => {
        const hash = appendAudit(access, {
          at: machine.now(),
          reader: whose.reader,
          tool: query.tool,
          question: [query.subject, ...(query.also ?? [])].join('\n'),
          outcome,
          blockNumber,
          teams,
          via: caller.kind === 'teammate' ? 'serve' : 'on_behalf_of',
          client: caller.kind === 'teammate' ? caller.client : undefined,
          answers: everyAnswer(answers).map(({ id }) => id),
        })
        if (caller.kind === 'teammate') caller.onJournalled?.({ hash, blockNumber })
        return true
      }
      try {
        for (let tries = 0; tries < TRIES; tries++) {
          const asked = liveShares(checkout, whose)
          const live = await (outOfTime ? Promise.race([asked, outOfTime]) : asked)
          blockNumber = live.blockNumber
          teams = [...new Set(live.shares.map(({ reader }) => reader))].filter(
            (each) => each !== whose.reader,
          )
          if (live.shares.length === 0) break
          const reply = await answerWithin(context, checkout, live.shares, query, live.teamRules)
          // Catching up read whatever repo was there by then.
          if (live.shares.some(await suspensionIn(checkout))) continue
          // One transaction, so a read is audited either before a revocation or not at all.
          if (access.write(() => live.stillStand() && audit('allowed', reply.answers))) return reply
        }
      } catch (error) {
        audit('failed')
        throw error
      }
      audit('denied')
      return notShared()
    },
  }
}
