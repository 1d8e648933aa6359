import { BaseError, RpcRequestError, TimeoutError } from 'viem'
import { getHttpRpcClient } from 'viem/utils'
import { errorCode, KnosError } from '../../errors'
import { printableLine } from '../../text/printable'
import { SECOND } from '../../text/time'
import { NodeRefusal, type RpcCall } from './network'

type RpcError = { code: number; message: string; data?: unknown }

const REQUEST_TIMEOUT_MS = 10_000
/** Base's public RPC sends -32016, under HTTP 429 or 200. The others are common among providers. */
const THROTTLED = new Set([429, -32005, -32007, -32016])
/** -32005 is any "limit exceeded". No wait helps a request that is itself too large. */
const TOO_LARGE = /\brange\b|\bresults\b/i
/** The proxy in front of Base's nodes sends this, under HTTP 503, while none of them is healthy. */
const NO_BACKEND = -32011
const OUTAGE_STATUSES = [502, 503, 504]
/** Some providers send a revert under HTTP 400, and refuse a wide range of logs under 413. */
const REFUSAL_STATUSES = [400, 413]
/** A part of a URL that is shorter than this, such as `v2`, is no key. */
const SHORTEST_KEY = 6

/** A node that is throttling or out of service, and so worth asking again. */
export class NodeBusy extends KnosError {
  /** Milliseconds. */
  readonly retryAfter: number

  constructor(code: string, message: string, response: Response | undefined) {
    super(code, message, { hint: 'Try again in a minute, or add a fallback: --rpc-url <first>,<second>.' })
    this.retryAfter = SECOND * Number(response?.headers.get('retry-after')) || 0
  }
}

/** Asks one URL once, and returns the result. Throws `NodeRefusal`, `NodeBusy`, or that it cannot be reached. */
export async function post(url: string, call: RpcCall, cutOff?: AbortSignal): Promise<unknown> {
  let response: Response | undefined
  const onResponse = (received: Response): void => {
    response = received
  }
  // A signal in viem's own options would take the place of its timeout's.
  const fetchFn: typeof fetch = (input, init) =>
    fetch(input, { ...init, signal: AbortSignal.any([init?.signal, cutOff].flatMap((each) => each ?? [])) })
  const { error, result } = await getHttpRpcClient(url, { timeout: REQUEST_TIMEOUT_MS, onResponse, fetchFn })
    .request({ body: call })
    .catch((failure: unknown) => {
      // viem's error is not kept as the cause: it quotes the whole URL, API key and all.
      if (!(failure instanceof RpcRequestError)) throw unanswered(url, response, whySilent(failure, response))
      return {
        error: { code: failure.code, message: failure.details, data: failure.data },
        result: undefined,
      }
    })
  if (error) throw declined(url, response, error)
  return result
}

/** Providers put the API key in the path, so only the origin is ever shown. */
export function origin(url: string): string {
  return new URL(url).origin
}

/** Returns what a JSON-RPC error means, in the node's own words. */
function declined(url: string, response: Response | undefined, error: RpcError): Error {
  const { code } = error
  const status = response?.status ?? 200
  const message = printableLine(withoutKeys(url, String(error.message)), 200)
  const why = status < 300 ? message : `HTTP ${status}: ${message}`
  if (THROTTLED.has(code) && !(code === -32005 && TOO_LARGE.test(message)))
    return throttled(url, response, why)
  if (code === NO_BACKEND) return outOfService(url, response, why)
  if (status < 300 || REFUSAL_STATUSES.includes(status)) return new NodeRefusal({ ...error, message })
  return unanswered(url, response, why)
}

/** Returns what the HTTP status, or the lack of one, means. */
function unanswered(url: string, response: Response | undefined, why: string): KnosError {
  if (response?.status === 429) return throttled(url, response, why)
  if (response && OUTAGE_STATUSES.includes(response.status)) return outOfService(url, response, why)
  return new KnosError('rpc_unreachable', `The RPC at ${origin(url)} cannot be reached (${why}).`, {
    hint: 'Check the connection, or give another node with --rpc-url.',
  })
}

function throttled(url: string, response: Response | undefined, why: string): NodeBusy {
  return new NodeBusy('rpc_throttled', `${origin(url)} is limiting requests (${why}).`, response)
}

function outOfService(url: string, response: Response | undefined, why: string): NodeBusy {
  return new NodeBusy('rpc_unreachable', `The RPC at ${origin(url)} is out of service (${why}).`, response)
}

function whySilent(failure: unknown, response: Response | undefined): string {
  if (failure instanceof TimeoutError) return 'timed out'
  if (response) return `HTTP ${response.status}, with no JSON-RPC result`
  const system = failure instanceof BaseError ? errorCode(failure.walk((each) => errorCode(each) !== '')) : ''
  return system || 'no connection'
}

/** A node may quote the key that it was dialled with. */
function withoutKeys(url: string, words: string): string {
  const { username, password, pathname, searchParams } = new URL(url)
  return [username, password, ...pathname.split('/'), ...searchParams.values()]
    .filter((part) => part.length >= SHORTEST_KEY)
    .reduce((said, key) => said.replaceAll(key, '…'), words)
}
