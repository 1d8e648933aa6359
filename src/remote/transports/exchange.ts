import { type Agent, type IncomingMessage, request as plainRequest } from 'node:http'
import { request as tlsRequest } from 'node:https'
import { errorCode, KnosError, messageOf } from '../../errors'
import { originOf } from '../../text/origin'
import { SECOND } from '../../text/time'

const TIMEOUT_MS = 30 * SECOND
const MAX_REPLY_BYTES = 8 * 2 ** 20
const REDIRECTS = [301, 302, 303, 307, 308]
/** What a tunnel or proxy says when nothing is behind it. */
const NOBODY_BEHIND = [502, 504, 530]

/**
 * Sends one request to a server that somebody else runs, by `agent` if that is not over TCP. It follows no
 * redirect, and bounds the wait and the size. `fetch` would go on connecting after an abort, and hold the process.
 */
export async function exchange(url: string | URL, init: RequestInit, agent?: Agent): Promise<Response> {
  const { protocol, host, pathname, search } = new URL(url)
  const headers = { 'user-agent': 'knos', ...Object.fromEntries(new Headers(init.headers)), host }
  const body = Buffer.from(await new Response(init.body).arrayBuffer())
  const timeout = AbortSignal.timeout(TIMEOUT_MS)
  const signal = init.signal ? AbortSignal.any([timeout, init.signal]) : timeout
  const options = { method: init.method, headers, signal }
  const sent = agent
    ? plainRequest({ ...options, agent, host, path: pathname + search })
    : (protocol === 'https:' ? tlsRequest : plainRequest)(url, options)
  let reply: IncomingMessage | undefined
  try {
    reply = await new Promise<IncomingMessage>((resolve, reject) =>
      sent.on('response', resolve).on('error', reject).end(body),
    )
    return await read(reply)
  } catch (error) {
    sent.destroy()
    // A kept connection that the server has just closed says nothing of whether it is there now.
    if (!reply && sent.reusedSocket && errorCode(error) === 'ECONNRESET') return exchange(url, init, agent)
    throw timeout.aborted ? new Error(`no reply in ${TIMEOUT_MS / SECOND} seconds`) : error
  }
}

async function read(reply: IncomingMessage): Promise<Response> {
  const { statusCode: status = 0, headersDistinct } = reply
  if (REDIRECTS.includes(status)) throw new Error('it redirects elsewhere')
  if (NOBODY_BEHIND.includes(status)) throw new Error(`HTTP ${status}`)
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of reply as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > MAX_REPLY_BYTES) throw new Error('its reply is too large')
    chunks.push(chunk)
  }
  const headers = Object.entries(headersDistinct).map(([name, values = []]): [string, string] => [
    name,
    values.join(', '),
  ])
  return new Response(size > 0 ? Buffer.concat(chunks) : null, { status, headers })
}

/** Returns the error that every transport gives for a failed exchange. */
export function unreachable(
  url: string | URL,
  cause: unknown,
  { why, hint }: { why?: string; hint: string },
): KnosError {
  const reason = why ?? (errorCode(cause) || messageOf(cause))
  return new KnosError('unreachable', `${originOf(url)} cannot be reached (${reason}).`, { hint, cause })
}
