import { setTimeout as sleep } from 'node:timers/promises'
import { KnosError } from '../../errors'
import { isLoopback } from '../../text/loopback'
import type { Network, RpcCall } from './network'
import { NodeBusy, origin, post } from './post'

export type JsonRpcOptions = {
  name: string
  chainId: number
  urls: string[]
  /** How long to keep asking nodes that are busy, in milliseconds. */
  timeout: number
  /** Ends every request, so that a silent node does not hold the process. */
  signal?: AbortSignal | undefined
}

/** Rounds through every URL before giving up on nodes that are down. A busy one is waited for instead. */
const ROUNDS = 3
const FIRST_PAUSE_MS = 100
const LONGEST_PAUSE_MS = 2000

/** Returns a network reached over HTTP, which retries, and falls back from one URL to the next. */
export function jsonRpcNetwork({ name, chainId, urls, timeout, signal }: JsonRpcOptions): Network {
  const nodes = urls.map((url) => ({ url, checked: false }))
  let preferred = 0

  async function ask(node: (typeof nodes)[number], call: RpcCall): Promise<unknown> {
    if (!node.checked) {
      const served = Number(await post(node.url, { method: 'eth_chainId' }, signal))
      if (served !== chainId)
        throw new KnosError(
          'wrong_chain',
          `${origin(node.url)} serves chain ${served}, not ${name} (${chainId}).`,
          { hint: `Give an RPC URL for ${name}, or choose that chain with --network ${served}.` },
        )
      node.checked = true
    }
    return post(node.url, call, signal)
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
      const [busy] = failures
        .filter((failure) => failure instanceof NodeBusy)
        .sort((a, b) => a.retryAfter - b.retryAfter)
      const backoff = Math.min(FIRST_PAUSE_MS * 2 ** (round - 1), LONGEST_PAUSE_MS)
      const pause = Math.max(backoff, busy?.retryAfter ?? 0)
      const hopeless = !busy && (round >= ROUNDS || failures.every(({ code }) => code === 'wrong_chain'))
      if (hopeless || signal?.aborted || performance.now() + pause > deadline) throw busy ?? failures[0]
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
