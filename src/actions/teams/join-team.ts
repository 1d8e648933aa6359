import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { withChain } from '../../chain/chain'
import type { NetworkFlags } from '../../chain/network-choice'
import type { Role } from '../../chain/teams/roles'
import { askTimeoutOf } from '../../remote/ask-timeout'
import { findHub, pinFrom } from '../../remote/hub/find-hub'
import { hubInTime } from '../../remote/hub/hub-in-time'
import { locateRepo } from '../../repo/find-repo'
import { expiryOf } from '../../sharing/expiry'
import { type Sent, sentOn } from '../../sharing/on-chain'
import { acceptInvite } from '../../sharing/teams/accept-invite'
import { cloneMarks } from '../../sharing/teams/clone-marks'
import { limitSalt } from '../../sharing/teams/folder-limit'
import { readCode } from '../../sharing/teams/invite-code'
import { freeName, namedPeople, parseName, type Rivals, requireFreeName } from '../../sharing/teams/names'
import { networkOfCode } from '../../sharing/teams/network-of-code'
import { namesOn } from '../../sharing/teams/refresh-roster'
import { isSameTeam, listTeams, saveTeam, type Team } from '../../sharing/teams/team-records'
import { type TeamView, teamView } from '../../sharing/teams/team-view'
import { refreshGiven } from '../../team/refresh-given'
import { tellHub } from '../../team/tell-hub'

export type JoinTeamParameters = NetworkFlags & {
  /** Spaces, quotes and line breaks in or around it do no harm. */
  code: string
  /** What to call the team on this machine. The default is its own name, with a number if that is taken. */
  name?: string | undefined
  /** Allow a hub on plain HTTP beyond loopback. */
  insecureHttp?: boolean | undefined
  /** Told what is under way, for a spinner. */
  onStep?: (step: string) => void
}

/** `transaction` is null if this wallet had used the code already. */
export type JoinTeamResult = TeamView &
  Sent & {
    role: Role
    member: string
    memberName: string | null
    expiresAt: string | null
    /** The folders that a reader is limited to. */
    only: { repo: string; folders: string[] } | null
  }

/** Accepts an invite for this machine's wallet. For the wallet that has used it, it restores the team here. */
export async function joinTeam(context: Context, parameters: JoinTeamParameters): Promise<JoinTeamResult> {
  requireOwner(context, 'join a team')
  const { machine } = context
  const code = readCode(parameters.code)
  const network = networkOfCode(context, code, parameters)
  const place = { address: code.team, network }
  const people = await namedPeople(machine)
  const rivals = (teams: Team[]): Rivals => ({
    people,
    teams: teams.filter((each) => !isSameTeam(each, place)),
    address: code.team,
  })
  const chosen = parameters.name === undefined ? undefined : parseName(parameters.name, 'team')
  if (chosen) requireFreeName(chosen, rivals(listTeams(machine)))

  const { member, role, roster, before, ...landed } = await withChain(machine, network, (chain) =>
    acceptInvite(context, chain, code, parameters.onStep ?? (() => {})),
  )
  const own = roster.members.find(({ address }) => address === member)
  const only = own?.only && code.only ? { ...code.only, salt: limitSalt(code.key) } : undefined
  const team = saveTeam(machine, (teams) => {
    const stored = teams.find((each) => isSameTeam(each, place))
    const members = namesOn(roster, stored?.members)
    const name = freeName(chosen ?? stored?.name ?? code.teamName, {
      ...rivals(teams),
      people: [...people, ...members],
    })
    return {
      ...stored,
      ...place,
      name,
      givenName: code.teamName,
      secret: code.secret,
      members,
      only,
      insecureHttp: parameters.insecureHttp ?? stored?.insecureHttp,
    }
  })
  if (team.name !== (chosen ?? team.givenName))
    context.onNotice(
      `${chosen ?? team.givenName} is called ${team.name} on this machine. To change that, join again with --name.`,
    )
  // So that it erases its slices now, and sends the members who wait there on to this one.
  if (before) await tellHub(context, team, { block: landed.blockNumber }, pinFrom(machine, team, before))
  // So that the very next brief has the team's instructions. A hub that is down is asked again later.
  const repo = locateRepo(machine, context.cwd)
  if (repo) await cloneMarks(machine, team, repo).catch(() => {})
  if (role !== 'hub')
    await hubInTime(machine, team, askTimeoutOf(machine.env), async (signal) =>
      refreshGiven(machine, team, { signal, pin: (await findHub(machine, team, [], signal)).pin }),
    ).catch(() => {})
  return {
    ...teamView(team),
    role,
    member,
    memberName: (own ?? roster.hub)?.name ?? null,
    expiresAt: expiryOf(own?.expiresAt ?? null),
    only: only ? { repo: only.repo, folders: only.folders } : null,
    ...sentOn(network.name, landed),
  }
}
