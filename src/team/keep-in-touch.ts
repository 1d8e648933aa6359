import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { LocalContext } from '../access/admit'
import { SERVER_LOOK_EVERY_MS } from '../access/context'
import { closingSignal } from '../closing'
import { errorCode } from '../errors'
import type { Machine } from '../machine'
import { knosHome } from '../machine'
import { requireHub } from '../remote/hub/call-hub'
import { noteMiss } from '../remote/in-time'
import type { Repo } from '../repo/find-repo'
import { locateRepo } from '../repo/find-repo'
import { cloneMarks } from '../sharing/teams/clone-marks'
import type { Given } from '../sharing/teams/team-cache'
import { cachedOf } from '../sharing/teams/team-cache'
import { machineIdOf } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { listTeams } from '../sharing/teams/team-records'
import { tryFileLock } from '../store/file-lock'
import { stampsOf } from '../store/memory/changes'
import { HOUR, MINUTE, SECOND } from '../text/time'
import { refreshGiven } from './refresh-given'
import { sendClaims } from './send-claims'
import { sendSlices } from './sync-teams'

/** What a server tells the loop that keeps its teams up to date. */
export type InTouch = {
  /** Notes that an agent works in this folder. `hasWritten` sends its changes without waiting for the next round. */
  touch(cwd: string, hasWritten: boolean): void
}

const ROUND_MS = 2 * SECOND
/** How often a round also looks for commits, and for what other projects have waiting. */
const FULL_ROUND_MS = MINUTE
const RETRY_MS = { first: SECOND, longest: 30 * SECOND }
/** Well inside the day after which the cache is not used. */
const CHECK_AGAIN_MS = 6 * HOUR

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
  const repos = new Map<string, Repo>()
  const watched = new Set<string>()
  const changes = new Map<string, number>()
  let fullAt = -Infinity
  let isBehind = false
  let turn: Promise<void> = Promise.resolve()
  let isQueued = false

  async function round(): Promise<void> {
    const teams = listTeams(machine)
    const isFull = performance.now() - fullAt > FULL_ROUND_MS && !closing.aborted
    if (isFull) fullAt = performance.now()
    for (const team of teams) {
      if (!watched.has(team.address)) void watch(team)
      for (const repo of repos.values()) await cloneMarks(machine, team, repo)
      const { pin } = cachedOf(machine, team)
      if (isFull && pin) requireHub(machine, team, pin, closing).catch(() => {})
    }
    for (const repo of repos.values()) {
      const checkout = context.projects.existing(repo)
      if (!checkout) continue
      await sendClaims(checkout, { onlyNews: true })
      const { change } = stampsOf(checkout.store)
      if (changes.get(checkout.folder) === change) continue
      const reports = await sendSlices(context, { folder: checkout.folder, unattended: true })
      // After any other failure, the next full round tries again.
      if (!reports.some(({ error }) => error?.code === 'sync_busy')) changes.set(checkout.folder, change)
    }
    if (!isFull && !isBehind) return
    const thorough = isBehind
    isBehind = false
    await sendSlices(context, { unattended: true, thorough })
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

  /** One process on a machine waits for a hub's changes, and the others stand by. */
  async function watch({ address }: Team): Promise<void> {
    watched.add(address)
    let release: (() => void) | undefined
    let given: Given | undefined
    for (let failures = 0; !closing.aborted; ) {
      const began = performance.now()
      try {
        const team = listTeams(machine).find((each) => each.address === address)
        if (!team) break
        release ??= tryFileLock(join(knosHome(machine), 'locks', `watch-${address}`))
        if (!release) {
          await pause(ROUND_MS)
          continue
        }
        const after = given && machine.now() - given.checkedAt < CHECK_AGAIN_MS ? given.version : undefined
        const before = given
        given =
          (await refreshGiven(machine, team, {
            after,
            signal: closing,
            pin: after ? cachedOf(machine, team).pin : undefined,
          })) ?? given
        failures = 0
        if (given !== before && lacksOwnSlices(machine, before, given)) isBehind = true
        if (given !== before) void queueRound()
      } catch (error) {
        given = undefined
        // So that no question waits for a hub that is known to be silent.
        if (errorCode(error) === 'unreachable' && performance.now() - began > SECOND && !closing.aborted)
          noteMiss(machine, address)
        await pause(
          errorCode(error) === 'not_member'
            ? HOUR
            : Math.min(RETRY_MS.first * 2 ** failures++, RETRY_MS.longest),
        )
      }
    }
    release?.()
    watched.delete(address)
  }

  const pause = (milliseconds: number): Promise<unknown> =>
    sleep(milliseconds, undefined, { ref: false, signal: closing }).catch(() => {})

  void (async (): Promise<void> => {
    while (!closing.aborted) await queueRound().then(() => pause(ROUND_MS))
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

/** True of a hub that was only just reached, or that has lost or cut one of this machine's slices. */
function lacksOwnSlices(machine: Machine, before: Given | undefined, now: Given | undefined): boolean {
  const own = (given: Given | undefined): string[] =>
    (given?.slices ?? [])
      .filter(({ place, number }) => number !== null && place.startsWith(machineIdOf(machine)))
      .map(({ place }) => place)
  return !before || own(before).some((place) => !own(now).includes(place))
}
