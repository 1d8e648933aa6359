import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { findWallet } from '../../chain/wallet/wallet'
import { type SliceView, sliceView } from '../../sharing/teams/slice-view'
import { cachedOf } from '../../sharing/teams/team-cache'
import { listTeams } from '../../sharing/teams/team-records'
import { type TeamView, teamView } from '../../sharing/teams/team-view'
import { isoTime } from '../../text/time'

export type KnownTeam = TeamView & {
  /** What its hub last gave this machine, if that was within a day. */
  last: { checkedAt: string; shares: SliceView[]; instructions: string } | null
}

export type KnownTeamsResult = { wallet: string | null; teams: KnownTeam[] }

/** Returns this machine's teams and wallet. It asks neither a chain nor a hub. */
export async function knownTeams(context: Context): Promise<KnownTeamsResult> {
  requireOwner(context, 'list the teams')
  const { machine } = context
  const teams = listTeams(machine).map((team): KnownTeam => {
    const { given } = cachedOf(machine, team)
    const last = given && {
      checkedAt: isoTime(given.checkedAt),
      shares: given.slices.map((slice) => sliceView(team.members, slice)),
      instructions: given.instructions,
    }
    return { ...teamView(team), last: last ?? null }
  })
  return { wallet: findWallet(machine)?.address ?? null, teams }
}
