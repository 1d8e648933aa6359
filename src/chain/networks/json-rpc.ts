import { setTimeout as sleep } from 'node:timers/promises'
import { BaseError, RpcRequestError, TimeoutError } from 'viem'
import { getHttpRpcClient } from 'viem/utils'
import { errorCode, KnosError } from '../../errors'
import { isLoopback } from '../../text/loopback'
import { printableLine } from '../../text/printable'
import { SECOND } from '../../text/time'
import { type Network, NodeRefusal, type RpcCall } from './network'

export type JsonRpcOptions = {
  name: string
  chainId: number
  urls: string[]
  /** How long to keep asking nodes that throttle, in milliseconds. */
  timeout: number
}

/** Base's public RPC sends -32016, under HTTP 429 or 200. The others are common among providers. */
const THROTTLED = new Set([429, -32005, -32007, -32016])
/** Rounds through every URL before giving up on nodes that are down. Throttling is waited out instead. */
const ROUNDS = 3
const FIRST_PAUSE_MS = 100
const REQUEST_TIMEOUT_MS = 10_000

/** Returns a network reached over HTTP, which retries, and falls back from one URL to the next. */
export function jsonRpcNetwork({ name, chainId, urls, timeout }: JsonRpcOptions): Network {
  const nodes = urls.map((url) => ({ url, checked: false }))
  let preferred = 0

  async function ask(node: (typeof nodes)[number], call: RpcCall): Promise<unknown> {
    if (!node.checked) {
      const served = Number(await post(node.url, { method: 'eth_chainId' }))
      if (served !== chainId)
        throw new KnosError(
          'wrong_chain',
          `${origin(node.url)} serves chain ${served}, not ${name} (${chainId}).`,
          { hint: `Give an RPC URL for ${name}, or choose that chain with --network ${served}.` },
        )
      node.checked = true
    }
    return post(node.url, call)
  }

  async function request(call: RpcCall): Promise<unknown> {
    const deadline = performance.now() + timeout
    for (let round = 1; ; round++) {
      const failures: KnosError[] = []
      for (const node of [...nodes.slice(preferred), ...nodes.slice(0, preferred)]) {
        try {
          const result = await ask(node, call)
          preferred = nodes.indexOf(node)
          return result
        } catch (error) {
          if (!(error instanceof KnosError)) throw error
          failures.push(error)
        }
      }
      const throttle = failures.find((failure) => failure instanceof Throttled)
      const pause = Math.max(FIRST_PAUSE_MS * 2 ** (round - 1), throttle?.retryAfter ?? 0)
      const hopeless = !throttle && (round === ROUNDS || failures.every(({ code }) => code === 'wrong_chain'))
      if (hopeless || performance.now() + pause > deadline) throw throttle ?? failures[0]
      await sleep(pause)
    }
  }

  return {
    key: String(chainId),
    loopback: urls.every((url) => isLoopback(new URL(url).hostname)),
    request,
    rotate(): void {
      preferred = (preferred + 1) % nodes.length
    },
    close(): void {},
  }
}

class Throttled extends KnosError {
  /** Milliseconds. */
  readonly retryAfter: number

  constructor(url: string, headers?: Headers) {
    super('rpc_throttled', `${origin(url)} is limiting requests.`, {
      hint: 'Try again in a minute, or add a fallback: --rpc-url <first>,<second>.',
    })
    this.retryAfter = SECOND * Number(headers?.get('retry-after')) || 0
  }
}

async function post(url: string, call: RpcCall): Promise<unknown> {
  let response: Response | undefined
  const onResponse = (received: Response): void => {
    response = received
  }
  const { error, result } = await getHttpRpcClient(url, { timeout: REQUEST_TIMEOUT_MS, onResponse })
    .request({ body: call })
    .catch((failure: unknown) => {
      if (response?.status === 429) throw new Throttled(url, response.headers)
      // Some providers send a revert or a refusal under HTTP 400.
      if (failure instanceof RpcRequestError && response?.status === 400)
        return {
          error: { code: failure.code, message: failure.details, data: failure.data },
          result: undefined,
        }
      throw unreachable(url, failure, response)
    })
  if (!error) return result
  if (THROTTLED.has(error.code)) throw new Throttled(url)
  throw new NodeRefusal({ ...error, message: printableLine(String(error.message), 200) })
}

/** viem's error is not kept as the cause: it quotes the whole URL, API key and all. */
function unreachable(url: string, failure: unknown, response?: Response): KnosError {
  const system = failure instanceof BaseError ? errorCode(failure.walk((each) => errorCode(each) !== '')) : ''
  const answered = response && `HTTP ${response.status}, with no JSON-RPC result`
  const why = failure instanceof TimeoutError ? 'timed out' : answered || system || 'no connection'
  return new KnosError('rpc_unreachable', `The RPC at ${origin(url)} cannot be reached (${why}).`, {
    hint: 'Check the connection, or give another node with --rpc-url.',
  })
}

/** Providers put the API key in the path, so only the origin is ever shown. */
function origin(url: string): string {
  return new URL(url).origin
}
