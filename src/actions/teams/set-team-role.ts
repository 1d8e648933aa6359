import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { canExpire, type Role } from '../../chain/teams/roles'
import { KnosError } from '../../errors'
import { findHub } from '../../remote/hub/find-hub'
import { expiryOf } from '../../sharing/expiry'
import { type Sent, sentOn } from '../../sharing/on-chain'
import { findMember, nobodyCalled, parseWho } from '../../sharing/teams/find-member'
import {
  changeTeam,
  requireAnotherAdmin,
  type TeamChangeFlags,
  withAdminTurn,
} from '../../sharing/teams/team-turn'
import { type TeamView, teamView } from '../../sharing/teams/team-view'
import { checkTerms, parseRole, parseTerm } from '../../sharing/teams/terms'
import { tellHub } from '../../team/tell-hub'
import { SECOND } from '../../text/time'

export type SetTeamRoleParameters = TeamChangeFlags & {
  /** A name on the roster, or a member's address. */
  who: string
  /** `reader`, `writer` or `admin`; or `hub`, which a member holds beside one of those. */
  role: string
  /** A new term from now, such as "14d", or "never" for no expiry. Without it, a reader or writer keeps their expiry. */
  duration?: string | undefined
}

/** `transaction` is null if they had these terms already. */
export type SetTeamRoleResult = TeamView &
  Sent & {
    member: { name: string | null; address: string }
    role: Role
    expiresAt: string | null
  }

/** Changes a member's role or expiry, or makes them the hub. */
export async function setTeamRole(
  context: Context,
  parameters: SetTeamRoleParameters,
): Promise<SetTeamRoleResult> {
  requireOwner(context, 'change a role')
  const who = parseWho(parameters.who)
  const role = parseRole(parameters.role)
  const duration = parseTerm(parameters.duration)
  checkTerms(role, { expires: Boolean(duration), limited: false })

  return withAdminTurn(context, parameters, async (turn) => {
    const { chain, team, roster } = turn
    const found = findMember(roster, who)
    if (!found) throw nobodyCalled(team)
    const { name, address } = found
    const member = roster.members.find((each) => each.address === address)
    const isHub = roster.hub?.address === address
    const canRenew = roster.expired.some((each) => each.address === address)
    if (!member && !(role === 'hub' ? isHub : canRenew && (duration !== undefined || role === 'admin')))
      throw new KnosError(
        'not_member',
        `${name ?? address} ${canRenew ? 'has expired' : 'is only the hub'}.`,
        {
          hint: canRenew
            ? 'Renew them as a reader or writer with --for.'
            : 'Invite that wallet under another name.',
        },
      )
    if (role !== 'admin' && role !== 'hub') requireAnotherAdmin(turn, address)

    // Counted from whichever clock is ahead, or a short term could be over before it is mined.
    const now = Math.ceil(Math.max(context.machine.now() / SECOND, roster.head.timestamp))
    const asked = duration === undefined ? (member?.expiresAt ?? null) : duration && now + duration
    const expiresAt = canExpire(role) ? asked : null
    const stands = role === 'hub' ? isHub : member?.role === role && member.expiresAt === expiresAt
    const former = role === 'hub' && !stands ? (await findHub(context.machine, team)).pin : undefined
    const landed = await changeTeam(turn, stands ? [] : [{ kind: 'role', address, role, expiresAt }])
    if (former) {
      // So that it erases its slices now.
      await tellHub(context, team, { block: landed.blockNumber }, former)
      context.onNotice(
        `Start \`knos serve\` on the machine of ${name ?? address}. Members will follow, and send it what they share.`,
      )
    }
    if (member?.only && (role === 'writer' || role === 'admin'))
      context.onNotice(`${name ?? address} is no longer limited to some folders.`)
    return {
      ...teamView(team),
      member: { name, address },
      role,
      expiresAt: expiryOf(expiresAt),
      ...sentOn(chain.name, landed),
    }
  })
}
