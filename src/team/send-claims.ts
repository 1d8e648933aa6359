import { teamRules } from '../access/rules'
import { currentRules } from '../access/sorting'
import type { SharedArea } from '../claims/shared-part'
import { sharedPart } from '../claims/shared-part'
import type { ForeignClaim } from '../claims/team-claims'
import { teamClaims, toForeign } from '../claims/team-claims'
import type { KnosError } from '../errors'
import { toKnosError } from '../errors'
import type { Checkout, Project } from '../project/project'
import { askTimeoutOf } from '../remote/ask-timeout'
import { callHub } from '../remote/hub/call-hub'
import { hubInTime } from '../remote/hub/hub-in-time'
import { HUB_LIMITS } from '../remote/hub/limits'
import type { OwnClaim } from '../remote/hub/routes'
import { requireNotResting } from '../remote/in-time'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { findDocument } from '../sharing/teams/documents'
import type { CachedClaim } from '../sharing/teams/team-cache'
import { cachedClaims, cachedOf } from '../sharing/teams/team-cache'
import { isSameRepo, placeOf } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { teamsIfReadable } from '../sharing/teams/team-records'
import { addOverride, liveClaims } from '../store/memory/claims'
import type { ExtraRules } from '../store/memory/hidden-by'
import { PUBLIC } from '../store/memory/privacy'
import { state } from '../store/memory/state'
import type { Store } from '../store/memory/store'
import { MINUTE, SECOND } from '../text/time'
import { isStale } from './is-stale'
import { keepTeamClaims, namedClaims, refreshGiven } from './refresh-given'

/** What a team's hub made of a project's claims. `lost` has, by local id, those that another machine holds first. */
export type ClaimsOutcome = { team: string; lost: Map<number, ForeignClaim[]>; error?: KnosError }

/** What each project last tried to send, so that a server sends only news, and does not press a hub that fails. */
const lastTried = new WeakMap<Store, Map<string, { news: string; againAt: number }>>()
const RETRY_MS = 30 * SECOND
/** A claim is renewed at every touch, and the hub need not hear of each. */
const RENEW_EVERY_MS = 5 * MINUTE

/** Tells the hub of each team that shares this repo which of its paths are claimed here. With `onlyNews`, only if that has changed. */
export async function sendClaims(checkout: Checkout, { onlyNews = false } = {}): Promise<ClaimsOutcome[]> {
  const { machine } = checkout
  const outcomes = teamsIfReadable(machine).map(async (team): Promise<ClaimsOutcome[]> => {
    if (cachedOf(machine, team).pin?.role === 'reader') return []
    try {
      const lost = await sendTo(checkout, team, onlyNews)
      return lost ? [{ team: team.name, lost }] : []
    } catch (error) {
      const isShared = await sharedArea(checkout, team).catch(() => undefined)
      return isShared ? [{ team: team.name, lost: new Map(), error: toKnosError(error) }] : []
    }
  })
  return (await Promise.all(outcomes)).flat()
}

async function sendTo(
  checkout: Checkout,
  team: Team,
  onlyNews: boolean,
): Promise<ClaimsOutcome['lost'] | undefined> {
  const { machine, store, repo } = checkout
  const timeout = askTimeoutOf(machine.env)
  if (!onlyNews && isStale(machine, team)) {
    requireNotResting(machine, team.address)
    await hubInTime(machine, team, timeout, (signal) => refreshGiven(machine, team, { signal }))
  }
  const area = await sharedArea(checkout, team)
  if (!area) return undefined

  const place = placeOf(checkout)
  const claims = claimsToSend(checkout, area)
  const cached = cachedClaims(machine, team)
  const overrides = teamClaims(machine, repo)
    .filter(({ key }) => cached.some((claim) => claim.key === key))
    .flatMap(({ key, overriders }) => overriders.map(({ name }) => ({ ...JSON.parse(key), by: name })))
    .slice(0, HUB_LIMITS.claims)
  const atHub = ownAmong(cached, place)
  hearOverrides(checkout, atHub)

  const [ours, theirs] = [claims, atHub].map(gistOfClaims)
  const news = JSON.stringify([ours, theirs, overrides])
  const tried = lastTried.get(store) ?? new Map<string, { news: string; againAt: number }>()
  const last = tried.get(team.address)
  const hasNothingNew = overrides.length === 0 && ours === theirs && (onlyNews || claims.length === 0)
  if (hasNothingNew || (onlyNews && last?.news === news && machine.now() < last.againAt)) return undefined

  requireNotResting(machine, team.address)
  lastTried.set(store, tried.set(team.address, { news, againAt: machine.now() + RETRY_MS }))
  // Numbered under the lock, so that a later number never has an earlier list.
  const request = store.write(() => {
    const number = Math.max((state.get<number>(store, 'claims sent') ?? 0) + 1, Math.floor(machine.now()))
    state.set(store, 'claims sent', number)
    return { place, marks: area.marks, number, claims: claimsToSend(checkout, area), overrides }
  })
  const { reply } = await hubInTime(machine, team, timeout, (signal) =>
    callHub(machine, team, 'claims', request, { signal }),
  )
  tried.set(team.address, { news, againAt: Infinity })
  await keepTeamClaims(machine, team, reply.claims)
  const lost = reply.lost.map(
    async ({ id, to }) =>
      [id, (await namedClaims(machine, team, to)).map((each) => toForeign(each))] as const,
  )
  return new Map(await Promise.all(lost))
}

/** Returns the folders of this repo that are in some live slice; undefined if there are none. */
async function sharedArea(
  { machine, repo }: Checkout,
  team: Team,
): Promise<(SharedArea & { marks: string[] }) | undefined> {
  const { given, pin } = cachedOf(machine, team)
  const marks = await cloneMarks(machine, team, repo)
  const folders = (given?.slices ?? [])
    .filter((slice) => isSameRepo(slice.repo.marks, marks))
    .flatMap((slice) => slice.folders)
  const rules = findDocument(machine, team, pin?.rules ?? null)
  if (folders.length === 0 || (pin?.rules && !rules)) return undefined
  return { marks, folders, hasPathless: folders.includes('.'), rules: teamRules(rules?.text) }
}

function claimsToSend(checkout: Checkout, area: SharedArea): OwnClaim[] {
  const own = currentRules(checkout)
  const rules: ExtraRules = {
    hides: (path) => own.path(path) !== PUBLIC || Boolean(area.rules?.hides(path)),
    isNamedIn: (text) => Boolean(own.namesMarkedPath?.(text) || area.rules?.isNamedIn(text)),
  }
  return liveClaims(checkout.store, checkout.machine.now())
    .flatMap(({ id, topic, paths, secret, holder, until }) => {
      const part = sharedPart({ topic: secret ? null : topic, paths }, { ...area, rules })
      return part ? [{ ...part, id, by: holder.name, until }] : []
    })
    .slice(0, HUB_LIMITS.claims)
}

function ownAmong(claims: readonly CachedClaim[], place: string): (CachedClaim & { id: number })[] {
  return claims.flatMap((claim) => {
    const name: { place: string; id: number } = JSON.parse(claim.key)
    return claim.isOwn && name.place === place ? [{ ...claim, id: name.id }] : []
  })
}

function gistOfClaims(claims: readonly Omit<OwnClaim, 'by'>[]): string {
  return JSON.stringify(
    claims
      .toSorted((a, b) => a.id - b.id)
      .map(({ id, topic, paths, until }) => [id, topic, paths, Math.floor(until / RENEW_EVERY_MS)]),
  )
}

/** The holder is then told in the usual way, with their next result. */
function hearOverrides({ store }: Project, claims: readonly { id: number; overriddenBy: string[] }[]): void {
  for (const { id, overriddenBy } of claims)
    for (const name of overriddenBy) addOverride(store, id, { id: name, name }, '')
}
