import { join, resolve } from 'node:path'
import { bytesToHex, createAddressFromString } from '@ethereumjs/util'
import { type Hex, toHex, zeroHash } from 'viem'
import { knosHome, type Machine } from '../../../machine'
import { SECOND } from '../../../text/time'
import { LOCAL, networkFacts } from '../../network-choice'
import { type Network, NodeRefusal } from '../network'
import { blockAt, blockOf, headBlock, type LocalBlock, openLocalChain } from './database'
import { BASE_FEE, type CallRequest, GAS_LIMIT, mine, runCall } from './evm'
import { StoredState } from './state'

/** Returns the embedded chain: a real EVM whose state is one file, shared by every process and by homes that name it. */
export function localNetwork(machine: Machine): Network {
  const database = openLocalChain(
    resolve(machine.env.KNOS_LOCAL_CHAIN || join(knosHome(machine), 'local-chain.db')),
  )
  const now = (): number => Math.floor(machine.now() / SECOND)

  function find(tag = 'latest'): LocalBlock | undefined {
    const head = headBlock(database)
    const number = tag === 'earliest' ? 0 : tag.startsWith('0x') ? Number(tag) : head.number
    // The head is always at the machine's time, even one before its last block. Otherwise an idle chain's
    // grants would never expire, and one block mined by a wrong clock would shift every later expiry.
    return number === head.number ? { ...head, timestamp: now() } : blockAt(database, number)
  }

  function block(tag?: string): LocalBlock {
    const found = find(tag)
    if (!found) throw new NodeRefusal({ code: -32000, message: 'header not found' })
    return found
  }

  const state = (tag?: string): StoredState => new StoredState(database, block(tag).number)

  const methods: Record<string, (...params: never[]) => unknown> = {
    eth_chainId: () => toHex(networkFacts(LOCAL).chainId),
    eth_blockNumber: () => toHex(block().number),
    eth_gasPrice: () => toHex(BASE_FEE),
    eth_maxPriorityFeePerGas: () => '0x0',
    eth_getBalance: async (address: Hex, tag?: string) =>
      toHex((await state(tag).getAccount(createAddressFromString(address)))?.balance ?? 0),
    eth_getTransactionCount: async (address: Hex, tag?: string) =>
      toHex((await state(tag).getAccount(createAddressFromString(address)))?.nonce ?? 0),
    eth_getCode: async (address: Hex, tag?: string) =>
      bytesToHex(await state(tag).getCode(createAddressFromString(address))),
    eth_call: async (call: CallRequest, tag?: string) => (await runCall(database, call, block(tag))).output,
    eth_estimateGas: async (call: CallRequest, tag?: string) =>
      toHex((await runCall(database, call, block(tag))).gas),
    eth_sendRawTransaction: (raw: Hex) => mine(database, raw, now()),
    eth_getTransactionByHash: (hash: Hex) => JSON.parse(blockOf(database, hash)?.body ?? 'null'),
    eth_getTransactionReceipt: (hash: Hex) => JSON.parse(blockOf(database, hash)?.receipt ?? 'null'),
    eth_getBlockByNumber: (tag: string, inFull?: boolean) => {
      const found = find(tag)
      if (!found) return null
      return {
        number: toHex(found.number),
        hash: found.hash,
        parentHash: blockAt(database, found.number - 1)?.hash ?? zeroHash,
        timestamp: toHex(found.timestamp),
        gasLimit: toHex(GAS_LIMIT),
        baseFeePerGas: toHex(BASE_FEE),
        transactions: found.body ? [inFull ? JSON.parse(found.body) : found.transactionHash] : [],
      }
    },
  }

  return {
    key: `${LOCAL}-${block('earliest').hash.slice(2, 18)}`,
    loopback: true,
    async request({ method, params = [] }): Promise<unknown> {
      if (!Object.hasOwn(methods, method))
        throw new NodeRefusal({ code: -32601, message: `The local network does not serve ${method}.` })
      return methods[method]?.(...(params as never[]))
    },
    rotate(): void {},
    close: () => database.close(),
  }
}
