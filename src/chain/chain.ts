import { join } from 'node:path'
import {
  BaseError,
  type Client,
  createClient,
  custom,
  defineChain,
  type Transport,
  type Chain as ViemChain,
} from 'viem'
import { KnosError } from '../errors'
import { knosHome, type Machine } from '../machine'
import type { Database } from '../store/database'
import { LOCAL, type NetworkChoice, type NetworkFacts, networkFacts, rpcUrlsOf } from './network-choice'
import { jsonRpcNetwork } from './networks/json-rpc'
import { type Network, NodeRefusal } from './networks/network'
import { openOutbox } from './outbox'
import { type Patience, patienceOf } from './patience'

/** An open network, with a viem client for it and this machine's record of what it sent there. */
export type Chain = NetworkFacts & {
  name: string
  machine: Machine
  network: Network
  client: Client<Transport, ViemChain>
  outbox: Database
  patience: Patience
  close(): void
}

/** Returns the chosen network, ready to use. Nothing is sent until it is asked something. */
export async function openChain(
  machine: Machine,
  { name, rpcUrls }: NetworkChoice,
  signal?: AbortSignal,
): Promise<Chain> {
  const facts = networkFacts(name)
  const patience = patienceOf(machine.env)
  const urls = rpcUrlsOf({ name, rpcUrls })
  const network =
    name === LOCAL
      ? (await import('./networks/local/network')).localNetwork(machine)
      : jsonRpcNetwork({ name, chainId: facts.chainId, urls, timeout: patience.request, signal })
  const outbox = openOutbox(join(knosHome(machine), 'outbox.db'))
  const close = (): void => {
    outbox.close()
    network.close()
  }
  return {
    ...facts,
    name,
    machine,
    network,
    client: clientFor(network, facts.chainId),
    outbox,
    patience,
    close,
  }
}

/** Runs `work` on the chosen network, closes it, and reports any failure as a KnosError. `signal` cuts off its requests. */
export async function withChain<Result>(
  machine: Machine,
  choice: NetworkChoice,
  work: (chain: Chain) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const chain = await openChain(machine, choice, signal)
  try {
    return await work(chain)
  } catch (error) {
    throw explainChainError(error)
  } finally {
    chain.close()
  }
}

/** Returns a viem client. Retrying is the network's job, and no answer is cached. */
export function clientFor(
  network: Network,
  chainId: number,
  { ccipRead = false } = {},
): Client<Transport, ViemChain> {
  return createClient({
    chain: defineChain({
      id: chainId,
      name: String(chainId),
      nativeCurrency: { name: 'Ether', symbol: 'ETH', decimals: 18 },
      rpcUrls: { default: { http: [] } },
    }),
    transport: custom(network, { retryCount: 0 }),
    cacheTime: 0,
    // CCIP-read lets a contract send this process to any URL, so only ENS look-ups allow it.
    ccipRead: ccipRead ? undefined : false,
  })
}

/** Returns the error that a network threw, from inside viem's wrappers. */
export function rootCause(error: unknown): unknown {
  if (!(error instanceof BaseError)) return error
  return error.walk((each) => each instanceof KnosError || each instanceof NodeRefusal) ?? error
}

/** Returns a failure of viem or a node as a KnosError, and any other as it is. */
export function explainChainError(error: unknown): unknown {
  const cause = rootCause(error)
  if (!(cause instanceof NodeRefusal || cause instanceof BaseError)) return cause
  const detail = cause instanceof BaseError ? cause.shortMessage.split('\n')[0] : cause.message
  return new KnosError('rpc_refused', `The node refused a request (${detail}).`, {
    hint: 'Try again, or give another node with --rpc-url.',
    cause,
  })
}
