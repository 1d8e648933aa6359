import { heldBy } from '../claims/standing'
import type { ForeignClaim } from '../claims/team-claims'
import { overrideTeamClaims, teamClaims } from '../claims/team-claims'
import { overlaps } from '../claims/work'
import type { Checkout } from '../project/project'
import type { Held } from '../reply'
import type { Holder } from '../store/memory/claims'
import type { ClaimsOutcome } from './send-claims'
import { sendClaims } from './send-claims'

/** A claim that has just been taken here. `id` is absent if the agent only overrode. */
export type Taken = { id?: number; holder: Holder; paths: readonly string[]; isOverriding: boolean }

/** The teammates' claims that are in its way, and a sentence for each team that could not be asked. */
export type Settled = { inTheWay: (Held & { elsewhere: true })[]; isLost: boolean; notes: string[] }

/** Has each team's hub pick the winner between a new claim and those of other machines. */
export async function settleClaim(
  checkout: Checkout,
  { id, holder, paths, isOverriding }: Taken,
): Promise<Settled> {
  const { machine, repo } = checkout
  const lostTo = (outcomes: readonly ClaimsOutcome[]): ForeignClaim[] =>
    outcomes.flatMap(({ lost }) => lost.get(id ?? -1) ?? [])
  const onPaths = (): ForeignClaim[] =>
    teamClaims(machine, repo).filter((claim) => overlaps(claim, [...paths]))
  if (isOverriding) overrideTeamClaims(machine, holder, onPaths())
  let outcomes = await sendClaims(checkout)
  const winners = lostTo(outcomes)
  if (isOverriding && winners.length > 0) {
    overrideTeamClaims(machine, holder, winners)
    outcomes = await sendClaims(checkout)
  }

  const inTheWay = [
    ...winners,
    ...onPaths().filter(({ key }) => !winners.some((winner) => winner.key === key)),
  ]
  return {
    inTheWay: inTheWay.map((claim) => ({ ...heldBy(checkout, claim, paths), elsewhere: true })),
    isLost: !isOverriding && winners.length > 0,
    notes: outcomes.flatMap(({ team, error }) =>
      error
        ? [`It holds on this machine only, since ${team}'s hub could not be asked. ${error.message}`]
        : [],
    ),
  }
}
