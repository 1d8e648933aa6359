import type { ReadableStream } from 'node:stream/web'
import { errorCode, KnosError } from '../../../errors'
import { SECOND } from '../../../text/time'

const TIMEOUT_MS = 30 * SECOND
const MAX_REPLY_BYTES = 8 * 2 ** 20

/** `fetch` for a server that somebody else runs: it follows no redirect, and bounds the wait and the size. */
export async function dial(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { origin } = new URL(url)
  try {
    const response = await fetch(url, { ...init, redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) })
    // What a tunnel or proxy says when nothing is behind it.
    if ([502, 504, 530].includes(response.status)) throw new Error(`HTTP ${response.status}`)
    const chunks: Uint8Array[] = []
    let size = 0
    for await (const chunk of (response.body as ReadableStream<Uint8Array> | null) ?? []) {
      size += chunk.length
      if (size > MAX_REPLY_BYTES) throw new Error('its reply is too large')
      chunks.push(chunk)
    }
    return new Response(size > 0 ? Buffer.concat(chunks) : null, response)
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error
    throw new KnosError(
      'unreachable',
      `${origin} cannot be reached (${errorCode((error as Error).cause) || message}).`,
      {
        hint: 'Check that its server is running, and any tunnel to it.',
        cause: error,
      },
    )
  }
}
