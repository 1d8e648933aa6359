import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { type Sent, sentOn } from '../../sharing/on-chain'
import { endMembership } from '../../sharing/teams/end-membership'
import { parseWho } from '../../sharing/teams/find-member'
import { cachedOf } from '../../sharing/teams/team-cache'
import { type TeamChangeFlags, withAdminTurn } from '../../sharing/teams/team-turn'
import { type TeamView, teamView } from '../../sharing/teams/team-view'
import { tellHub } from '../../team/tell-hub'

export type RemoveFromTeamParameters = TeamChangeFlags & {
  /** A name on the roster, a member's address, or the address of an invite's key. */
  who: string
  /** Also end what they had shared with the team. */
  drop?: boolean | undefined
}

/** `transaction` is null if there was nothing left to end. */
export type RemoveFromTeamResult = TeamView &
  Sent & {
    /** Null if there was only an invite. */
    member: { name: string | null; address: string } | null
    dropped: boolean
    /** Whether the team is now without a hub. */
    wasHub: boolean
    /** The keys of the invites that were withdrawn. */
    withdrawn: string[]
    /** The ETH that came back from them. */
    refunded: string
  }

/** Ends a membership or an invite, and returns once the chain is known to hold that. */
export async function removeFromTeam(
  context: Context,
  parameters: RemoveFromTeamParameters,
): Promise<RemoveFromTeamResult> {
  requireOwner(context, 'remove from a team')
  const who = parseWho(parameters.who)
  const drop = parameters.drop ?? false
  return withAdminTurn(context, parameters, async (turn) => {
    const { pin } = cachedOf(context.machine, turn.team)
    const { member, wasHub, withdrawn, refunded, ...landed } = await endMembership(turn, who, { drop })
    if (member)
      await tellHub(
        context,
        turn.team,
        { block: landed.blockNumber, member: member.address, drop },
        wasHub ? pin : undefined,
      )
    return {
      ...teamView(turn.team),
      member: member && { name: member.name, address: member.address },
      dropped: drop && member !== null,
      wasHub,
      withdrawn,
      refunded,
      ...sentOn(turn.chain.name, landed),
    }
  })
}
