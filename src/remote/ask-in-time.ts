import { closingSignal } from '../closing'
import { errorCode, KnosError } from '../errors'
import type { Machine } from '../machine'
import type { Peer } from '../sharing/machine-database'
import { counted } from '../text/phrases'
import { MINUTE, SECOND } from '../text/time'
import { askOwner, hangUp, type OwnerCall } from './ask-owner'
import { noteSilence, type Silence, silenceOf } from './owner-notes'

/** How long an owner who kept a question waiting is left out. It doubles each time. */
const REST_MS = { first: 15 * SECOND, longest: 5 * MINUTE }

/** As `askOwner`, but it waits no longer than `timeout`, and not at all for an owner who lately kept it waiting. */
export async function askInTime(
  machine: Machine,
  peer: Peer,
  call: OwnerCall,
  timeout: number,
): ReturnType<typeof askOwner> {
  const silence = silenceOf(machine, peer.owner)
  const rest = silence ? restLeft(silence, machine.now()) : 0
  if (rest > 0)
    throw tooSlow(
      `They lately kept a question waiting, so they are left out for ${counted(Math.ceil(rest / SECOND), 'more second')}.`,
    )

  const asked = askOwner(machine, peer, call)
  const began = performance.now()
  let timer: NodeJS.Timeout | undefined
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      leaveRunning(machine, peer, asked)
      reject(tooSlow(`No reply came in ${counted(timeout / SECOND, 'second')}.`))
    }, timeout)
  })
  try {
    return await Promise.race([asked, deadline])
  } catch (error) {
    // A refusal that comes at once costs nothing, so that owner is asked again next time.
    if (errorCode(error) === 'unreachable' && performance.now() - began > timeout / 2)
      noteSilence(machine, peer.owner, { misses: (silence?.misses ?? 0) + 1, at: machine.now() })
    throw error
  } finally {
    clearTimeout(timer)
  }
}

function restLeft({ misses, at }: Silence, now: number): number {
  // A clock that was set back must not lengthen it.
  return now < at ? 0 : at + Math.min(REST_MS.first * 2 ** (misses - 1), REST_MS.longest) - now
}

/** A first connection may only be slow, and will serve the next question. It must not hold up an exit. */
function leaveRunning(machine: Machine, peer: Peer, asked: Promise<unknown>): void {
  const closing = closingSignal(machine)
  const cutOff = (): void => hangUp(machine, peer)
  const forget = (): void => closing.removeEventListener('abort', cutOff)
  if (closing.aborted) cutOff()
  closing.addEventListener('abort', cutOff)
  asked.then(forget, forget)
}

function tooSlow(message: string): KnosError {
  return new KnosError('unreachable', message, { hint: 'Name them in `from` to ask now, and wait longer.' })
}
