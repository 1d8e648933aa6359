import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { MAX_INVITES } from '../../chain/teams/invite-calls'
import type { Role } from '../../chain/teams/roles'
import { KnosError } from '../../errors'
import { checkLimit } from '../../limits'
import { fold } from '../../sharing/known-people'
import { type Sent, sentOn } from '../../sharing/on-chain'
import { chooseTeam } from '../../sharing/teams/choose-team'
import { limitTo } from '../../sharing/teams/folder-limit'
import { makeInvites } from '../../sharing/teams/make-invites'
import { parseName } from '../../sharing/teams/names'
import { listTeams } from '../../sharing/teams/team-records'
import { type TeamChangeFlags, withAdminTurn } from '../../sharing/teams/team-turn'
import { type TeamView, teamView } from '../../sharing/teams/team-view'
import { parseRole, parseTerm } from '../../sharing/teams/terms'
import { tellHub } from '../../team/tell-hub'
import { previewShare } from '../sharing/preview-share'

export type InviteToTeamParameters = TeamChangeFlags & {
  names: readonly string[]
  /** `reader`, `writer` (the default), `admin` or `hub`. */
  role?: string | undefined
  /** How long the membership lasts from joining, such as "14d". Without it, it does not expire. */
  duration?: string | undefined
  /** For a reader: the only folders of this repo that they may read. */
  only?: readonly string[] | undefined
  /** The names are members with new keys. Their old keys are removed and dropped at once. */
  replace?: boolean | undefined
}

export type InviteToTeamResult = TeamView &
  Sent & {
    invites: {
      name: string
      /** A credential: whoever uses it first is the member. */
      code: string
      /** The address of the code's key, which holds its ETH. */
      key: string
      role: Role
      /** The member whom it replaces. */
      replaces: string | null
      /** Whether this wallet had made the same invite before. */
      repeated: boolean
    }[]
    /** The ETH that went with each new invite. */
    funding: string
  }

/** Returns a one-time code for each name, all made in one transaction. */
export async function inviteToTeam(
  context: Context,
  parameters: InviteToTeamParameters,
): Promise<InviteToTeamResult> {
  requireOwner(context, 'invite to a team')
  const names = parameters.names.map((name) => parseName(name, 'member'))
  if (names.length === 0)
    throw new KnosError('empty', 'Nobody was named.', { hint: 'Give a name for each invite.' })
  checkLimit('The invite', names.length, MAX_INVITES, 'names')
  const { givenName } = chooseTeam(context.machine, parameters)
  const taken = [givenName, ...listTeams(context.machine).map(({ name }) => name), ...names].map(fold)
  const twice = names.find((name) => taken.indexOf(fold(name)) !== taken.lastIndexOf(fold(name)))
  if (twice)
    throw new KnosError('name_taken', `${twice} is named twice, or is the name of a team.`, {
      hint: 'Give each person a name of their own.',
    })
  const role = parameters.role === undefined ? undefined : parseRole(parameters.role)
  const duration = parseTerm(parameters.duration)
  const shown = parameters.only && (await previewShare(context, { folders: parameters.only }))
  const only = shown ? await limitTo(checkoutOf(context).repo, shown.grants) : null

  return withAdminTurn(context, parameters, async (turn) => {
    const terms = { role, duration, only, replace: parameters.replace ?? false }
    const { invites, funding, ...landed } = await makeInvites(turn, names, terms)
    for (const { replaces: member, repeated } of invites)
      if (member && !repeated)
        await tellHub(context, turn.team, { block: landed.blockNumber, member, drop: true })
    return {
      ...teamView(turn.team),
      invites: invites.map(({ name, code, key, role, replaces, repeated }) => ({
        name,
        code,
        key,
        role,
        replaces,
        repeated,
      })),
      funding,
      ...sentOn(turn.chain.name, landed),
    }
  })
}
