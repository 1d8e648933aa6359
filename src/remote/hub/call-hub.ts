import type { z } from 'zod'
import { errorCode, KnosError } from '../../errors'
import type { Machine } from '../../machine'
import type { Pin } from '../../sharing/teams/team-cache'
import { cachedOf, forgetGiven } from '../../sharing/teams/team-cache'
import type { Team } from '../../sharing/teams/team-records'
import { parseOwnerOrigin } from '../../text/origin'
import { MINUTE } from '../../text/time'
import { signIn } from '../authenticators/siwe/sign-in'
import { keptAccount } from '../kept-account'
import { endSilence, silenceOf } from '../owner-notes'
import { dialFrom } from '../transports/transports'
import type { FoundHub } from './find-hub'
import { findHub } from './find-hub'
import { hubRefused } from './hub-refused'
import type { ReplyOf, RequestOf, RouteName } from './routes'
import { HEALTH_PATH, hubPath, ROUTES } from './routes'

export type HubCallOptions = {
  signal?: AbortSignal | undefined
  /** The reply may be long in coming, so the call must not hold up others. */
  isWaiting?: boolean
  /** Where the hub is, if the chain has only just said. */
  pin?: Pin | undefined
}

/** For this long, a hub is taken to be where the chain last said. One that fails is looked up again at once. */
const PIN_LIFE_MS = 10 * MINUTE
/** Errors after which the hub may be found elsewhere. */
const MAY_HAVE_MOVED = ['unreachable', 'wrong_owner', 'not_hub', 'no_hub', 'owner_refused']

/** Tokens by hub and URL, kept for the life of a process. */
const tokens = new WeakMap<Machine, Map<string, Promise<string>>>()

/** Sends one request to a team's hub, wherever it is now, and returns the reply and the hub's address. */
export async function callHub<Name extends RouteName>(
  machine: Machine,
  team: Team,
  route: Name,
  request: RequestOf<Name>,
  options: HubCallOptions = {},
): Promise<{ reply: ReplyOf<Name>; pin: Pin }> {
  const call = async (pin: Pin): ReturnType<typeof callHub<Name>> => ({
    reply: await callAt(machine, team, pin, route, request, options),
    pin,
  })
  if (options.pin) return call(options.pin)
  const find = (): Promise<FoundHub<never>> => findHub<never>(machine, team, [], options.signal)
  const { pin } = cachedOf(machine, team)
  const isTrusted = pin && Math.abs(machine.now() - pin.at) < PIN_LIFE_MS && !silenceOf(machine, team.address)
  if (!isTrusted) return call((await find()).pin)
  try {
    return await call(pin)
  } catch (error) {
    if (!MAY_HAVE_MOVED.includes(errorCode(error)) || options.signal?.aborted) throw error
    const found = await find().catch(() => undefined)
    if (!found || (found.pin.hub === pin.hub && found.pin.url === pin.url)) throw error
    return call(found.pin)
  }
}

/** Throws unless the hub answers at all. It asks no chain, and keeps the way there open. */
export async function requireHub(
  machine: Machine,
  team: Team,
  pin: Pin,
  signal?: AbortSignal,
): Promise<void> {
  const response = await dialFrom(
    { machine, networks: [team.network] },
    signal,
  )(placeOfHub(team, pin).url + HEALTH_PATH)
  if (!response.ok) throw hubRefused(team, response, await response.json().catch(() => undefined))
  endSilence(machine, team.address)
}

/** Returns the wallet and URL of a hub, or throws if the team has none to dial. */
export function placeOfHub(team: Team, { hub, url }: Pin): { owner: `0x${string}`; url: string } {
  if (!hub || !url)
    throw new KnosError(
      'no_hub',
      hub ? `${team.name}'s hub has not been started.` : `${team.name} has no hub.`,
      {
        hint: hub
          ? 'Run `knos serve` on the machine that `knos team` names as the hub.'
          : 'An admin can name one with `knos team role <who> hub`.',
      },
    )
  return { owner: hub, url: parseOwnerOrigin(url, team) }
}

async function callAt<Name extends RouteName>(
  machine: Machine,
  team: Team,
  pin: Pin,
  route: Name,
  request: RequestOf<Name>,
  { signal, isWaiting }: HubCallOptions,
): Promise<ReplyOf<Name>> {
  const { owner, url } = placeOfHub(team, pin)
  const site = { machine, networks: [team.network] }
  const account = keptAccount(machine)
  const kept = tokens.get(machine) ?? new Map<string, Promise<string>>()
  const key = [account.address, owner, url].join(' ')
  tokens.set(machine, kept)
  const post = async (): Promise<Response> => {
    const signingIn =
      kept.get(key) ?? signIn(account, { url, owner, now: machine.now() }, dialFrom(site, signal))
    kept.set(key, signingIn)
    const token = await signingIn.catch((error: unknown) => {
      kept.delete(key)
      throw error
    })
    return dialFrom({ ...site, isWaiting }, signal)(url + hubPath(team.address, route), {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(request),
    })
  }

  let response = await post()
  // The token has lapsed, or the hub was restarted.
  if (response.status === 401 && kept.delete(key)) response = await post()
  const body: unknown = await response.json().catch(() => undefined)
  const { data } = (ROUTES[route].reply as z.ZodType).safeParse(body)
  endSilence(machine, team.address)
  if (response.ok && data) return data as ReplyOf<Name>
  const refusal = hubRefused(team, response, body)
  if (refusal.code === 'not_member' || refusal.code === 'wrong_limit') forgetGiven(machine, team)
  throw refusal
}
