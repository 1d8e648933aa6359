import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { ownerScope } from '../../access/scopes'
import { toKnosError } from '../../errors'
import type { Fact } from '../../facts/record'
import { inOutline } from '../../facts/record'
import { teamsIfReadable } from '../../sharing/teams/team-records'
import { judgedCheckout } from '../../sources/refresh'
import { passageById } from '../../store/memory/read-passages'

export type ListTeammatesFactsResult = {
  /** In the order of an outline. Where one names a fact of this machine's, it is by the id that it has here. */
  facts: (Fact & { topic: string; team: string })[]
  /** For each of this machine's facts that teammates have corrected, the ids of their corrections. */
  disputed: Record<string, string[]>
  /** The teams whose hub gave no facts, and why. */
  unanswered: { team: string; message: string; hint: string }[]
}

/** Returns what `listFacts` gives of this repo from each team that is not muted, less this machine's own facts. */
export async function listTeammatesFacts(context: Context): Promise<ListTeammatesFactsResult> {
  requireOwner(context, "list teammates' facts")
  const result: ListTeammatesFactsResult = { facts: [], disputed: {}, unanswered: [] }
  const teams = teamsIfReadable(context.machine).filter(({ muted }) => !muted)
  if (teams.length === 0) return result

  const { reviewTeamFacts } = await import('../../team/review-team-facts')
  const { findWallet } = await import('../../chain/wallet/wallet')
  const me = findWallet(context.machine)?.address
  const scope = ownerScope(await judgedCheckout(context))
  const theirs = new Map<string, Fact & { team: string }>()
  for (const { name: team } of teams) {
    const all = await reviewTeamFacts(context, { from: team }).catch((error: unknown) => {
      const { code, message, hint } = toKnosError(error)
      if (code !== 'not_shared') result.unanswered.push({ team, message, hint })
      return []
    })
    const own = new Map(
      all
        .filter(({ fact, signed }) => fact.owner === me && passageById(scope, signed.id, { archived: true }))
        .map(({ fact, signed }) => [fact.id, signed.id]),
    )
    for (const { fact } of all) {
      const here = own.get(fact.id)
      const disputedBy = fact.disputedBy?.map((id) => own.get(id) ?? id)
      if (here && disputedBy) result.disputed[here] = [...(result.disputed[here] ?? []), ...disputedBy]
      if (!here)
        theirs.set(fact.id, { ...fact, team, ...(disputedBy && { disputedBy, conflictsWith: disputedBy }) })
    }
  }
  return { ...result, facts: inOutline([...theirs.values()]) }
}
