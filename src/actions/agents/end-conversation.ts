import { catchUpForBrief } from '../../brief/catch-up'
import { hookContext } from '../../brief/hook-context'
import { type HookedAgent, recognise } from '../../claims/recognise'
import type { Machine } from '../../machine'
import { connectForHook } from '../../project/open-for-hook'
import { locateRepo } from '../../repo/find-repo'
import { deleteClaim, liveClaims } from '../../store/memory/claims'

export type EndConversationParameters = { agent: HookedAgent; directory: string }

/**
 * Releases the claims that are surely this conversation's, and returns how many; any others lapse by
 * themselves. Then it reads the conversation, so that the next one need not wait for that.
 */
export async function endConversation(
  machine: Machine,
  { agent, directory }: EndConversationParameters,
): Promise<number> {
  const repo = locateRepo(machine, directory)
  const checkout = repo && connectForHook(machine, repo)
  if (!checkout) return 0
  const context = hookContext(machine, agent)
  try {
    const claims = liveClaims(checkout.store, machine.now())
    const named = claims.filter(({ holder }) => recognise(machine, agent, holder) === 'same conversation')
    const near = claims.filter(({ holder }) => recognise(machine, agent, holder) === 'same process')
    // One process may run several agents; then it says nothing about whose a claim is.
    const isOneAgent = new Set([...named, ...near].map(({ holder }) => holder.id)).size === 1
    const own = isOneAgent ? [...named, ...near] : named
    for (const { id } of own) deleteClaim(checkout.store, id)
    await catchUpForBrief(context, checkout, 'end')
    return own.length
  } finally {
    checkout.close()
    context.close()
  }
}
