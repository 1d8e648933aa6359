import { closingSignal } from '../closing'
import { errorCode, KnosError } from '../errors'
import type { Machine } from '../machine'
import { counted } from '../text/phrases'
import { MINUTE, SECOND } from '../text/time'
import type { Silence } from './owner-notes'
import { noteSilence, silenceOf } from './owner-notes'

/** How long a machine that kept a question waiting is left out. It doubles each time. */
const REST_MS = { first: 15 * SECOND, longest: 5 * MINUTE }

/** Throws if an owner or a hub has lately kept a question waiting. */
export function requireNotResting(machine: Machine, who: string): void {
  const silence = silenceOf(machine, who)
  const rest = silence ? restLeft(silence, machine.now()) : 0
  if (rest > 0)
    throw tooSlow(
      `They lately kept a question waiting, so they are left out for ${counted(Math.ceil(rest / SECOND), 'more second')}.`,
    )
}

/** Notes one more time that `who` was slow to say that it cannot be reached. */
export function noteMiss(machine: Machine, who: string): void {
  noteSilence(machine, who, { misses: (silenceOf(machine, who)?.misses ?? 0) + 1, at: machine.now() })
}

/** Waits no longer than `timeout` for what was `asked` of `who`. `cutOff` ends it, should it still be running at exit. */
export async function inTime<Result>(
  machine: Machine,
  who: string,
  asked: Promise<Result>,
  { timeout, cutOff }: { timeout: number; cutOff: () => void },
): Promise<Result> {
  const began = performance.now()
  let timer: NodeJS.Timeout | undefined
  const deadline = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      leaveRunning(machine, asked, cutOff)
      reject(tooSlow(`No reply came in ${counted(timeout / SECOND, 'second')}.`))
    }, timeout)
  })
  try {
    return await Promise.race([asked, deadline])
  } catch (error) {
    // A refusal that comes at once costs nothing, so they are asked again next time.
    if (errorCode(error) === 'unreachable' && performance.now() - began > timeout / 2) noteMiss(machine, who)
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
function leaveRunning(machine: Machine, asked: Promise<unknown>, cutOff: () => void): void {
  const closing = closingSignal(machine)
  const forget = (): void => closing.removeEventListener('abort', cutOff)
  if (closing.aborted) cutOff()
  closing.addEventListener('abort', cutOff)
  asked.then(forget, forget)
}

function tooSlow(message: string): KnosError {
  return new KnosError('unreachable', message, { hint: 'Name them in `from` to ask now, and wait longer.' })
}
