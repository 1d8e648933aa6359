import { setTimeout as sleep } from 'node:timers/promises'
import { KnosError } from '../errors'
import type { Environment } from '../machine'
import { SECOND } from '../text/time'

/** How long to wait for each thing on a chain, in milliseconds. These are real waits, not clock readings. */
export type Patience = {
  /** For a transaction to be mined, or for another command to finish sending. */
  receipt: number
  /** Before offering a higher fee. */
  raise: number
  /** For throttling to end, or for a node that is behind to catch up. */
  request: number
  /** Before broadcasting again, in case the node dropped the transaction. */
  rebroadcast: number
}

const DEFAULT_SECONDS = 120
const MAX_SECONDS = 3600
const REQUESTS_PER_RECEIPT = 12
const POLL_MS = { first: 10, longest: 500 }

/** Returns the waits, which all scale with `KNOS_CHAIN_TIMEOUT`: the seconds to wait for a receipt. */
export function patienceOf(env: Environment): Patience {
  const seconds = Number(env.KNOS_CHAIN_TIMEOUT || DEFAULT_SECONDS)
  if (!(seconds >= 1 && seconds <= MAX_SECONDS))
    throw new KnosError('bad_timeout', 'KNOS_CHAIN_TIMEOUT is not a number of seconds.', {
      hint: `Set it between 1 and ${MAX_SECONDS}, or unset it.`,
    })
  const receipt = seconds * SECOND
  return {
    receipt,
    raise: receipt / 6,
    request: Math.max(receipt / REQUESTS_PER_RECEIPT, SECOND),
    rebroadcast: receipt / 40,
  }
}

/** Returns the environment in which one request is waited for no longer than this, for a look that is only news. */
export function waitingAtMost(env: Environment, milliseconds: number): Environment {
  const receipt = Math.min(patienceOf(env).receipt, milliseconds * REQUESTS_PER_RECEIPT)
  return { ...env, KNOS_CHAIN_TIMEOUT: String(receipt / SECOND) }
}

/** Waits before asking again: briefly at first, as the next node asked may well be up to date. */
export function pauseAfter({ rebroadcast }: Patience, tries: number): Promise<void> {
  return sleep(Math.min(POLL_MS.first * 1.5 ** (tries - 1), POLL_MS.longest, rebroadcast / 4))
}
