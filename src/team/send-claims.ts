import { teamRules } from '../access/rules'
import { currentRules } from '../access/sorting'
import type { SharedArea } from '../claims/shared-part'
import { sharedPart } from '../claims/shared-part'
import type { ForeignClaim } from '../claims/team-claims'
import { teamClaims, toForeign } from '../claims/team-claims'
import type { KnosError } from '../errors'
import { toKnosError } from '../errors'
import type { Machine } from '../machine'
import type { Checkout, Project } from '../project/project'
import { askTimeoutOf } from '../remote/ask-timeout'
import { callHub } from '../remote/hub/call-hub'
import { hubInTime } from '../remote/hub/hub-in-time'
import { HUB_LIMITS } from '../remote/hub/limits'
import type { OwnClaim } from '../remote/hub/routes'
import { requireNotResting } from '../remote/in-time'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { findDocument } from '../sharing/teams/documents'
import { cachedClaims, cachedOf } from '../sharing/teams/team-cache'
import { isSameRepo, placeOf } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { listTeams } from '../sharing/teams/team-records'
import { addOverride, liveClaims } from '../store/memory/claims'
import type { ExtraRules } from '../store/memory/hidden-by'
import { PUBLIC } from '../store/memory/privacy'
import { state } from '../store/memory/state'
import type { Store } from '../store/memory/store'
import { MINUTE } from '../text/time'
import { isStale } from './is-stale'
import { keepTeamClaims, namedClaims, refreshGiven } from './refresh-given'

/** What a team's hub made of a project's claims. `lost` has, by local id, those that another machine holds first. */
export type ClaimsOutcome = { team: string; lost: Map<number, ForeignClaim[]>; error?: KnosError }

/** What each project last sent, so that a server sends only news. */
const lastSent = new WeakMap<Store, Map<string, string>>()
/** A claim is renewed at every touch, and the hub need not hear of each. */
const RENEW_EVERY_MS = 5 * MINUTE

/** Tells the hub of each team that shares this repo which of its paths are claimed here. With `onlyNews`, only if that has changed. */
export async function sendClaims(checkout: Checkout, { onlyNews = false } = {}): Promise<ClaimsOutcome[]> {
  const { machine } = checkout
  const outcomes = listTeams(machine).map(async (team): Promise<ClaimsOutcome[]> => {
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
  const overrides = teamClaims(machine, repo).flatMap(({ key, overriders }) =>
    overriders.map(({ name }) => ({ ...JSON.parse(key), by: name })),
  )
  const atHub = ownClaimsAtHub(machine, team, place)
  const news = JSON.stringify([
    claims.map((claim) => ({ ...claim, until: Math.floor(claim.until / RENEW_EVERY_MS) })),
    overrides,
    atHub.map(({ id }) => id),
  ])
  const sent = lastSent.get(store) ?? new Map<string, string>()
  lastSent.set(store, sent)
  hearOverrides(checkout, atHub)
  if ((onlyNews && sent.get(team.address) === news) || claims.length + overrides.length + atHub.length === 0)
    return undefined

  requireNotResting(machine, team.address)
  // Numbered under the lock, so that a later number never has an earlier list.
  const request = store.write(() => {
    const number = Math.max((state.get<number>(store, 'claims sent') ?? 0) + 1, Math.floor(machine.now()))
    state.set(store, 'claims sent', number)
    return { place, marks: area.marks, number, claims: claimsToSend(checkout, area), overrides }
  })
  const { reply } = await hubInTime(machine, team, timeout, (signal) =>
    callHub(machine, team, 'claims', request, { signal }),
  )
  sent.set(team.address, news)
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

function ownClaimsAtHub(
  machine: Machine,
  team: Team,
  place: string,
): { id: number; overriddenBy: string[] }[] {
  return cachedClaims(machine, team).flatMap(({ key, isOwn, overriddenBy }) => {
    const name: { place: string; id: number } = JSON.parse(key)
    return isOwn && name.place === place ? [{ id: name.id, overriddenBy }] : []
  })
}

/** The holder is then told in the usual way, with their next result. */
function hearOverrides({ store }: Project, claims: readonly { id: number; overriddenBy: string[] }[]): void {
  for (const { id, overriddenBy } of claims)
    for (const name of overriddenBy) addOverride(store, id, { id: name, name }, '')
}
