import { z } from 'zod'
import { KnosError } from '../errors'
import { originOf } from '../text/origin'
import { printableLine } from '../text/printable'

const Refusal = z.object({
  error: z.object({ code: z.string().default(''), message: z.string(), hint: z.string().optional() }),
})

/** A server's errors that quote only the caller's own request. */
export const BAD_REQUEST = /^(bad_(arguments|date|limit|option)|empty|too_large|wrong_caller)$/
/** No code at all means that something other than knos answered. */
const WRONG_PLACE = /^(wrong_host|wrong_origin|sign_in_refused|not_signed_in|)$/

/**
 * Returns the error for a refusal, given the server's reply and what to say if that is not knos's. The
 * server's words are quoted, and the advice is this machine's own.
 */
export function ownerRefused(url: string, reply: unknown, otherwise: string): KnosError {
  const { code = '', message = otherwise, hint = '' } = Refusal.safeParse(reply).data?.error ?? {}
  const said = BAD_REQUEST.test(code) ? `${message} ${hint}`.trim() : message
  return new KnosError('owner_refused', `${originOf(url)} said: "${printableLine(said, 300)}"`, {
    hint: adviceFor(code),
  })
}

function adviceFor(code: string): string {
  if (WRONG_PLACE.test(code))
    return "Check the URL and the owner's address. Behind a tunnel or proxy, their `knos serve` needs --public-url."
  return BAD_REQUEST.test(code)
    ? 'Change the request, then try again.'
    : 'Try again later, or tell the owner.'
}
