import type { Context } from '../access/context'
import { teammateScope } from '../access/scopes'
import { findWallet } from '../chain/wallet/wallet'
import { errorCode } from '../errors'
import { gistOf } from '../facts/sentences/gist'
import type { Checkout } from '../project/project'
import { askTimeoutOf } from '../remote/ask-timeout'
import { hubInTime } from '../remote/hub/hub-in-time'
import type { HubFact } from '../remote/hub/routes'
import { requireNotResting } from '../remote/in-time'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { sharesRepo } from '../sharing/teams/team-cache'
import { idInTeam } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { teamsIfReadable } from '../sharing/teams/team-records'
import { isInForce } from '../store/access/shares'
import { passageById } from '../store/memory/read-passages'
import { askHub } from './ask-hub'
import { fetchTeamFacts } from './fetch-team-facts'
import { listTeamShares } from './slice-terms'

/** A teammate's fact that a new one corrects. Its paths are unknown if the hub could not be asked. */
export type Corrected = { id: string; team: Team; paths: string[] }

/** Returns the teammates' facts among some ids. With a hub down, the caller's word is taken for it. */
export async function findCorrected(checkout: Checkout, ids: readonly string[]): Promise<Corrected[]> {
  const { machine } = checkout
  const found: Corrected[] = []
  for (const { team, marks } of await teamsSharing(checkout)) {
    for (const id of ids.filter(
      (each) => /^[\da-f]{16}$/.test(each) && !found.some((other) => other.id === each),
    ))
      try {
        requireNotResting(machine, team.address)
        const { answers } = await hubInTime(machine, team, askTimeoutOf(machine.env), (signal) =>
          askHub(machine, team, { marks }, { tool: 'read', subject: id }, signal),
        )
        const fact = answers.find((answer) => answer.id === id && answer.source.kind === 'fact')
        if (fact) found.push({ id, team, paths: fact.paths })
      } catch (error) {
        if (errorCode(error) === 'unreachable') found.push({ id, team, paths: [] })
      }
  }
  return found
}

/** Returns the teammates' facts that have a fact's key and other words. A hub that does not answer in time gives none. */
export async function findKeyHolders(
  context: Context,
  checkout: Checkout,
  { key, text }: { key?: string | undefined; text: string },
): Promise<Corrected[]> {
  const { machine } = checkout
  const me = findWallet(machine)?.address
  const isRival = ({ owner, signed: { fact } }: HubFact): boolean =>
    owner !== me && fact.key === key && gistOf(fact.text) !== gistOf(text)
  const found: Corrected[] = []
  for (const { team, marks } of await teamsSharing(checkout))
    try {
      requireNotResting(machine, team.address)
      const rivals = await hubInTime(machine, team, askTimeoutOf(machine.env), (signal) =>
        fetchTeamFacts(context, team, { marks }, { signal, only: isRival }),
      )
      for (const { owner, signed } of rivals)
        found.push({ id: idInTeam(owner, signed.fact.id), team, paths: signed.fact.paths })
    } catch {
      // The fact is written, and the hub marks the dispute whenever it gets it.
    }
  return found
}

async function teamsSharing({ machine, repo }: Checkout): Promise<{ team: Team; marks: string[] }[]> {
  const all = await Promise.all(
    teamsIfReadable(machine).map(async (team) => ({
      team,
      marks: await cloneMarks(machine, team, repo).catch((): string[] => []),
    })),
  )
  return all.filter(({ team, marks }) => sharesRepo(machine, team, marks))
}

/** Returns, for each corrected fact, whether the team will see the correction. */
export function describeCorrections(
  checkout: Checkout,
  id: string,
  corrected: readonly Corrected[],
): string[] {
  return corrected.map(({ id: target, team }) => {
    const shares = listTeamShares(checkout, team).filter((share) => isInForce(share, checkout.machine.now()))
    return passageById(teammateScope(checkout, shares), id)
      ? `${team.name} will get it ahead of ${target}, which is marked as disputed until its owner accepts or answers this.`
      : `It corrects ${target}, but this machine does not share it with ${team.name}, so they will not see that.`
  })
}
