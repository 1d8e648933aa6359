import { latestRuns } from '../store/memory/distill-runs'
import { state } from '../store/memory/state'
import type { Store } from '../store/memory/store'

/** What `--auto on` agreed to: this agent, for turns from this time on. */
export type Auto = {
  agent: string
  model?: string | undefined
  timeout: number
  since: number
  /** The last run before it was turned on. */
  afterRun: number
}

/** A lapsed login, or a batch that always fails, must not cost a call after every session. */
const MOST_FAILURES = 3

export function readAuto(store: Store): Auto | undefined {
  return state.get<Auto | null>(store, 'distill') ?? undefined
}

export function writeAuto(store: Store, auto: Auto | undefined): void {
  state.set(store, 'distill', auto ?? null)
}

/** Returns whether runs follow sessions. It is `paused` by failures, until a run succeeds or it is turned on again. */
export function autoStatus(store: Store): 'on' | 'off' | 'paused' {
  const auto = readAuto(store)
  if (!auto) return 'off'
  const failed = latestRuns(store, MOST_FAILURES).filter(
    ({ id, status, error }) => id > auto.afterRun && status === 'unfinished' && error !== 'stopped',
  )
  return failed.length < MOST_FAILURES ? 'on' : 'paused'
}
