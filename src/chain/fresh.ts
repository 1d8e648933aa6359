import { getBlock } from 'viem/actions'
import { KnosError } from '../errors'
import { SECOND } from '../text/time'
import { type Chain, rootCause } from './chain'
import { LOCAL } from './network-choice'
import { NodeRefusal } from './networks/network'
import { lastReceiptBlock } from './outbox'
import { pauseAfter } from './patience'

/** The block that an answer came from. The timestamp is in seconds. */
export type Head = { blockNumber: number; timestamp: number }

const MAX_HEAD_AGE_MS = 30 * SECOND
/** However slow the first answer was, another node gets its chance. */
const FEWEST_TRIES = 3
const UNKNOWN_BLOCK =
  /header not found|block.*(not found|out of range)|(unknown|invalid|missing) (block|trie)/i

/**
 * Returns what `read` gives, once it comes from a block no lower than the last receipt and under 30 seconds
 * old. One RPC URL fronts many nodes, so an answer from one that is behind is dropped and asked for again.
 */
export async function readFresh<Answer extends { head: Head }>(
  chain: Chain,
  read: (blockTag: 'latest' | 'pending') => Promise<Answer>,
): Promise<Answer> {
  const deadline = performance.now() + chain.patience.request
  for (let tries = 1; ; tries++) {
    const answer = await currentAnswer(chain, read).catch((error: unknown) => {
      if (lacksBlock(error)) return undefined
      throw error
    })
    const lag = answer ? describeLag(chain, answer.head) : 'it lacks a block that it had announced'
    if (answer && !lag) return answer
    if (performance.now() > deadline && tries >= FEWEST_TRIES)
      throw new KnosError('node_behind', `The ${chain.name} node is behind: ${lag}.`, {
        hint: chain.network.loopback
          ? 'Try again. If it is a development node that was restarted, run `knos network use --reset`.'
          : "Try again, check this machine's clock, or give another node with --rpc-url.",
      })
    chain.network.rotate()
    await pauseAfter(chain.patience, tries)
  }
}

/** Returns what `read` gives when pinned to a fresh block, for methods whose answer does not name its block. */
export async function readPinned<Value>(
  chain: Chain,
  read: (blockNumber: bigint) => Promise<Value>,
): Promise<{ head: Head; value: Value }> {
  const { head, reading } = await readFresh(chain, async (blockTag) => {
    const latest = await getBlock(chain.client)
    const { timestamp } = blockTag === 'latest' ? latest : await getBlock(chain.client, { blockTag })
    const reading = read(latest.number)
    // Stale state can make a read fail, so other failures count only once the head has passed as fresh.
    await reading.catch((error: unknown) => {
      if (lacksBlock(error)) throw error
    })
    return { head: { blockNumber: Number(latest.number), timestamp: Number(timestamp) }, reading }
  })
  return { head, value: await reading }
}

/** Returns the block that a contract says it answered from. Throws if that is on another chain. */
export function headFrom(
  chain: Chain,
  [chainId, blockNumber, timestamp]: readonly [bigint, bigint, bigint],
): Head {
  if (Number(chainId) === chain.chainId)
    return { blockNumber: Number(blockNumber), timestamp: Number(timestamp) }
  throw new KnosError('wrong_chain', `The node answered for chain ${chainId}, not ${chain.name}.`, {
    hint: `Give an RPC URL for ${chain.name} with --rpc-url.`,
  })
}

/** Returns whether this is Hardhat's or Foundry's node, on this machine. */
export async function isDevelopmentNode({ network }: Chain): Promise<boolean> {
  if (!network.loopback) return false
  const version = await network.request({ method: 'web3_clientVersion' }).catch(() => '')
  return /^(hardhat|anvil)/i.test(String(version))
}

/** A development node mines only on demand. Its head grows old, and its pending block is the present. */
async function currentAnswer<Answer extends { head: Head }>(
  chain: Chain,
  read: (blockTag: 'latest' | 'pending') => Promise<Answer>,
): Promise<Answer> {
  const answer = await read('latest')
  if (!isOld(chain, answer.head) || !(await isDevelopmentNode(chain))) return answer
  const pending = await read('pending')
  return { ...pending, head: { ...pending.head, blockNumber: answer.head.blockNumber } }
}

function lacksBlock(error: unknown): boolean {
  const cause = rootCause(error)
  return cause instanceof NodeRefusal && UNKNOWN_BLOCK.test(cause.message)
}

function isOld({ name, machine }: Chain, { timestamp }: Head): boolean {
  return name !== LOCAL && machine.now() - timestamp * SECOND >= MAX_HEAD_AGE_MS
}

function describeLag(chain: Chain, head: Head): string | undefined {
  const floor = lastReceiptBlock(chain.outbox, chain.network.key)
  if (head.blockNumber < floor) return `it has not reached block ${floor}, which holds the last receipt`
  if (!isOld(chain, head)) return undefined
  return `its newest block is ${Math.round(chain.machine.now() / SECOND - head.timestamp)} seconds old`
}
