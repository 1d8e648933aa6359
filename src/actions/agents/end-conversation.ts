import { type HookedAgent, recognise } from '../../claims/recognise'
import type { Machine } from '../../machine'
import { openForHook } from '../../project/open-for-hook'
import { locateRepo } from '../../repo/find-repo'
import { deleteClaim, liveClaims } from '../../store/memory/claims'

export type EndConversationParameters = { agent: HookedAgent; directory: string }

/** Releases the claims that are surely this conversation's, and returns how many. Any others lapse by themselves. */
export function endConversation(machine: Machine, { agent, directory }: EndConversationParameters): number {
  const repo = locateRepo(machine, directory)
  const released =
    repo &&
    openForHook(machine, repo, ({ store }) => {
      const claims = liveClaims(store, machine.now())
      const named = claims.filter(({ holder }) => recognise(machine, agent, holder) === 'same conversation')
      const near = claims.filter(({ holder }) => recognise(machine, agent, holder) === 'same process')
      // One process may run several agents; then it says nothing about whose a claim is.
      const isOneAgent = new Set([...named, ...near].map(({ holder }) => holder.id)).size === 1
      const own = isOneAgent ? [...named, ...near] : named
      for (const { id } of own) deleteClaim(store, id)
      return own.length
    })
  return released ?? 0
}
