import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { parseAddress } from '../../chain/address'
import { withChain } from '../../chain/chain'
import { readHistory } from '../../chain/teams/read-history'
import type { Role } from '../../chain/teams/roles'
import { expiryOf } from '../../sharing/expiry'
import { networkHere } from '../../sharing/network-here'
import { chooseTeam, type TeamFlags, teamCalled } from '../../sharing/teams/choose-team'
import { isoTime, parseMoment, SECOND } from '../../text/time'

export type TeamHistoryParameters = TeamFlags & {
  /** Only who held a role at this time, or at any time on this date. */
  at?: string | undefined
  /** The team's address, for one that this machine need not be in. */
  address?: string | undefined
}

export type TeamHistoryResult = {
  address: string
  network: string
  /** Oldest first. `until` is the end or the expiry, and null for neither. Only a member can read names. */
  spells: { address: string; name: string | null; role: Role; from: string; until: string | null }[]
}

/** Returns who has been in a team, in which role and when. It needs no wallet. */
export async function teamHistory(
  context: Context,
  parameters: TeamHistoryParameters = {},
): Promise<TeamHistoryResult> {
  requireOwner(context, "read a team's history")
  const { machine } = context
  const { at } = parameters
  const second = (edge: 'start' | 'end'): number | undefined =>
    at === undefined ? undefined : parseMoment(at, { now: machine.now(), edge }) / SECOND
  const [start = 0, end = Number.POSITIVE_INFINITY] = [second('start'), second('end')]
  const address = parameters.address === undefined ? undefined : parseAddress(parameters.address)
  const team =
    address && !teamCalled(machine, address)
      ? { address, network: networkHere(context, parameters) }
      : chooseTeam(machine, { ...parameters, team: address ?? parameters.team })

  const spells = await withChain(machine, team.network, (chain) => readHistory(chain, team))
  return {
    address: team.address,
    network: team.network.name,
    spells: spells
      .filter(({ from, until }) => from <= end && (until === null || until > start))
      .map((spell) => ({ ...spell, from: isoTime(spell.from * SECOND), until: expiryOf(spell.until) })),
  }
}
