import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { readGrants } from '../../chain/read-grants'
import type { TeamChange } from '../../chain/teams/change-call'
import { findWallet } from '../../chain/wallet/wallet'
import { errorCode, messageOf } from '../../errors'
import { type Sent, sentOn } from '../../sharing/on-chain'
import { chooseTeam } from '../../sharing/teams/choose-team'
import { forgetGiven } from '../../sharing/teams/team-cache'
import { deleteTeam, updateTeam } from '../../sharing/teams/team-records'
import {
  changeTeam,
  requireAnotherAdmin,
  type TeamChangeFlags,
  withTeamTurn,
} from '../../sharing/teams/team-turn'
import { type TeamView, teamView } from '../../sharing/teams/team-view'
import { tellHub } from '../../team/tell-hub'

export type LeaveTeamParameters = TeamChangeFlags

/** `transaction` is null if the membership had ended already. */
export type LeaveTeamResult = TeamView &
  Sent & {
    /** The command that takes back what this wallet still shares with the team, if it shares anything. */
    unshare: string | null
  }

/** Renounces this wallet's roles in a team, and forgets the team here. What it has shared stays shared. */
export async function leaveTeam(
  context: Context,
  parameters: LeaveTeamParameters = {},
): Promise<LeaveTeamResult> {
  requireOwner(context, 'leave a team')
  const team = chooseTeam(context.machine, parameters)
  const { landed, shares } = await withTeamTurn(context, parameters, async (turn) => {
    const { chain, roster } = turn
    const { address } = turn.account
    requireAnotherAdmin(turn, address)
    const { grants } = await readGrants(chain, address, [team.address])
    const changes: TeamChange[] = []
    if (roster.members.some((member) => member.address === address))
      changes.push({ kind: 'renounce', role: 'reader', address })
    if (roster.hub?.address === address) changes.push({ kind: 'renounce', role: 'hub', address })
    return { landed: await changeTeam(turn, changes), shares: grants.some(({ live }) => live) }
  }).catch((error: unknown) => {
    // A development node that was started afresh has no team left to renounce.
    if (errorCode(error) !== 'no_such_team') throw error
    context.onNotice(`${messageOf(error)} It was only forgotten here.`)
    return { landed: { transaction: null, blockNumber: 0 }, shares: false }
  })
  const member = findWallet(context.machine)?.address
  if (landed.transaction) await tellHub(context, team, { block: landed.blockNumber, member })
  forgetGiven(context.machine, team)
  if (shares) updateTeam(context.machine, team, () => ({ left: true }))
  else deleteTeam(context.machine, team)
  return {
    ...teamView(team),
    ...sentOn(team.network.name, landed),
    unshare: shares ? `knos unshare --all --with ${team.address} --network ${team.network.name}` : null,
  }
}
