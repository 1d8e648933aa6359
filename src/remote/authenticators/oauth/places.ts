import type { Address } from 'viem'
import type { z } from 'zod'
import { findWallet } from '../../../chain/wallet/wallet'
import { KnosError } from '../../../errors'
import type { Machine } from '../../../machine'
import { listPeers } from '../../../sharing/machine-database'
import { chooseTeam } from '../../../sharing/teams/choose-team'
import { listTeams, type Team } from '../../../sharing/teams/team-records'
import { placeOfHub } from '../../hub/call-hub'
import { findHub } from '../../hub/find-hub'
import { keptAccount } from '../../kept-account'
import { ownerRefused } from '../../owner-refused'
import { nameOf } from '../../peers'
import type { Site } from '../../transports/transport'
import { dialFrom } from '../../transports/transports'
import { signIn } from '../siwe/sign-in'
import {
  APPROVALS,
  type ApprovalReply,
  type ApprovalRequest,
  type ApprovalRoute,
  approvalPath,
} from './approvals'
import { tagOf } from './codes'
import { keptIssuer } from './database'

/** Somewhere that this wallet can approve a client: a team, a joined owner, or this machine's own `serve`. */
export type Place = {
  name: string
  /** The team's or the owner's. */
  address: Address
  team?: Team
  networks: Site['networks']
  locate(): Promise<{ url: string; owner: Address }>
}

/** A place's server, signed in to. */
export type Visit = {
  server: Address
  call<Name extends ApprovalRoute>(route: Name, request: ApprovalRequest<Name>): Promise<ApprovalReply<Name>>
}

export const OWN_PLACE = 'this machine'

/** A server's refusals, in this machine's words. */
const REFUSALS: Readonly<Record<number, (place: string) => [code: string, message: string, hint: string]>> = {
  403: (place) => [
    'nothing_shared',
    `This wallet may read nothing from ${place}, so there is nothing to approve.`,
    place === OWN_PLACE
      ? 'In each repo that the agent should read, run `knos share <folder> --with myself`.'
      : 'Run `knos grants` or `knos team` to see how things stand.',
  ],
  404: (place) => [
    'no_oauth',
    `The server of ${place} does not offer OAuth.`,
    'It needs `knos serve --oauth`.',
  ],
  410: () => [
    'unknown_code',
    'That code is mistyped, used or expired.',
    'Compare it with the page, or reload the page for a new one.',
  ],
  429: (place) => [
    'rate_limited',
    `The server of ${place} has had too many tries.`,
    'Try again in a minute.',
  ],
}

/** Returns every place that this machine knows. It asks no network. */
export function listPlaces(machine: Machine): Place[] {
  const [own, issuer] = [findWallet(machine)?.address, keptIssuer(machine)]
  // As a team's own commands have it, so that --rpc-url counts.
  const teams = listTeams(machine).map(({ name }) => chooseTeam(machine, { team: name }))
  const ownerAt = (name: string, owner: Address, url: string, networks: Place['networks']): Place => ({
    name,
    address: owner,
    networks,
    locate: async () => ({ url, owner }),
  })
  return [
    ...(own && issuer ? [ownerAt(OWN_PLACE, own, issuer, [])] : []),
    ...listPeers(machine)
      .filter(({ owner }) => !issuer || owner !== own)
      .map((peer) => ownerAt(nameOf(peer), peer.owner, peer.url, peer.networks)),
    ...teams.map((team) => ({
      name: team.name,
      address: team.address,
      team,
      networks: [team.network],
      locate: async () => placeOfHub(team, (await findHub(machine, team)).pin),
    })),
  ]
}

/** Returns the places that a code, or a connection's id, may be from. Four letters can be the same for two. */
export function placesTagged(machine: Machine, codeOrId: string): Place[] {
  return listPlaces(machine).filter(({ address }) => codeOrId.toUpperCase().startsWith(tagOf(address)))
}

/** Signs in to a place's server, which must prove its own key first. */
export async function visit(machine: Machine, { name, networks, locate }: Place): Promise<Visit> {
  const { url, owner } = await locate()
  const dial = dialFrom({ machine, networks })
  const token = await signIn(keptAccount(machine), { url, owner, now: machine.now() }, dial)
  return {
    server: owner,
    async call<Name extends ApprovalRoute>(
      route: Name,
      request: ApprovalRequest<Name>,
    ): Promise<ApprovalReply<Name>> {
      const response = await dial(url + approvalPath(route), {
        method: 'POST',
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        body: JSON.stringify(request),
      })
      const body: unknown = await response.json().catch(() => undefined)
      const { data } = (APPROVALS[route].reply as z.ZodType).safeParse(body)
      if (response.ok && data) return data as ApprovalReply<Name>
      const known = REFUSALS[response.status]?.(name)
      if (known) throw new KnosError(known[0], known[1], { hint: known[2] })
      throw ownerRefused(url, body, `HTTP ${response.status}, and no knos reply`)
    },
  }
}
