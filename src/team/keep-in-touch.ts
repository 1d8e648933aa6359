import type { LocalContext } from '../access/admit'
import { SERVER_LOOK_EVERY_MS } from '../access/context'
import { closingSignal } from '../closing'
import type { Machine } from '../machine'
import { requireHub } from '../remote/hub/call-hub'
import type { Repo } from '../repo/find-repo'
import { locateRepo } from '../repo/find-repo'
import { cloneMarks } from '../sharing/teams/clone-marks'
import type { CachedSlice, Given } from '../sharing/teams/team-cache'
import { cachedOf } from '../sharing/teams/team-cache'
import { machineIdOf } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { listTeams } from '../sharing/teams/team-records'
import { stampsOf } from '../store/memory/changes'
import { MINUTE, SECOND } from '../text/time'
import { sendClaims } from './send-claims'
import { sendSlices } from './sync-teams'
import { pause, watchHub } from './watch-hub'

/** What a server tells the loop that keeps its teams up to date. */
export type InTouch = {
  /** Notes that an agent works in this folder. `hasWritten` sends its changes without waiting for the next round. */
  touch(cwd: string, hasWritten: boolean): void
}

const ROUND_MS = 2 * SECOND
/** How often a round also looks for commits, and for what other projects have waiting. */
const FULL_ROUND_MS = MINUTE
/** How long an agent's last fact has to get out once its host has gone. */
const GRACE_MS = 5 * SECOND

/** For as long as a server runs: sends its agents' facts and claims, and keeps what hooks read fresh. It never throws. */
export function keepInTouch(base: LocalContext): InTouch {
  const { machine } = base
  const context: LocalContext = {
    ...base,
    lookEvery: SERVER_LOOK_EVERY_MS,
    onProgress: () => {},
    onNotice: () => {},
  }
  const closing = closingSignal(machine)
  const sending = { unattended: true, signal: abortedAfter(closing, GRACE_MS) }
  const repos = new Map<string, Repo>()
  const watched = new Set<string>()
  /** By project, the last change to its facts that was looked at. */
  const changes = new Map<string, number>()
  /** By team, what its hub holds, if that may be less than this machine sent. */
  const doubted = new Map<string, CachedSlice[]>()
  let fullAt = -Infinity
  let turn: Promise<void> = Promise.resolve()
  let isQueued = false

  async function round(): Promise<void> {
    const teams = listTeams(machine)
    for (const { address } of teams) if (!watched.has(address)) void watch(address)
    // A repo that has been deleted or damaged must not stop the others.
    for (const repo of repos.values()) await sendNews(teams, repo).catch(() => {})
    if (closing.aborted) return

    for (const team of teams) {
      const held = doubted.get(team.address)
      if (doubted.delete(team.address)) await sendSlices(context, { ...sending, team, held })
    }
    if (performance.now() - fullAt < FULL_ROUND_MS) return
    fullAt = performance.now()
    for (const team of teams) {
      const { pin } = cachedOf(machine, team)
      if (pin?.role) requireHub(machine, team, pin, closing).catch(() => {})
    }
    await sendSlices(context, sending)
  }

  async function sendNews(teams: readonly Team[], repo: Repo): Promise<void> {
    for (const team of teams) await cloneMarks(machine, team, repo)
    const checkout = context.projects.existing(repo)
    if (!checkout) return
    await sendClaims(checkout, { onlyNews: true })
    const { change } = stampsOf(checkout.store)
    if (changes.get(checkout.folder) === change) return
    const reports = await sendSlices(context, { ...sending, folder: checkout.folder })
    // After any other failure, the next full round tries again, as does reaching the hub anew.
    if (!reports.some(({ error }) => error?.code === 'sync_busy')) changes.set(checkout.folder, change)
  }

  function queueRound(): Promise<void> {
    if (isQueued) return turn
    isQueued = true
    turn = turn.then(() => {
      isQueued = false
      return round().catch(() => {})
    })
    return turn
  }

  async function watch(address: string): Promise<void> {
    watched.add(address)
    await watchHub(machine, address, (given, before) => {
      if (!before || hasLostOwnSlice(machine, before, given)) doubted.set(address, given.slices)
      void queueRound()
    })
    watched.delete(address)
  }

  void (async (): Promise<void> => {
    while (!closing.aborted) await queueRound().then(() => pause(machine, ROUND_MS))
  })()
  return {
    touch(cwd, hasWritten): void {
      const repo = locateRepo(machine, cwd)
      const isNew = repo !== undefined && !repos.has(repo.root)
      if (repo) repos.set(repo.root, repo)
      if (hasWritten || isNew) void queueRound()
    },
  }
}

/** True if the hub has erased or cut one of this machine's slices. */
function hasLostOwnSlice(machine: Machine, before: Given, now: Given): boolean {
  const id = machineIdOf(machine)
  const [had = [], has = []] = [before, now].map(({ slices }) =>
    slices.filter(({ place, number }) => number !== null && place.startsWith(id)).map(({ place }) => place),
  )
  return had.some((place) => !has.includes(place))
}

function abortedAfter(signal: AbortSignal, milliseconds: number): AbortSignal {
  const later = new AbortController()
  const start = (): unknown => setTimeout(() => later.abort(), milliseconds).unref()
  if (signal.aborted) start()
  else signal.addEventListener('abort', start)
  return later.signal
}
