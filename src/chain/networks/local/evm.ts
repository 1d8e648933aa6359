import { type Block, createBlock } from '@ethereumjs/block'
import { createCustomCommon, Hardfork, Mainnet } from '@ethereumjs/common'
import { createTxFromRLP } from '@ethereumjs/tx'
import { bytesToHex, createAddressFromString, hexToBytes } from '@ethereumjs/util'
import { createVM, type RunTxResult, runTx } from '@ethereumjs/vm'
import { concat, type Hex, keccak256, toHex, zeroAddress } from 'viem'
import type { Database } from '../../../store/database'
import { LOCAL, networkFacts } from '../../network-choice'
import { NodeRefusal } from '../network'
import { appendBlock, blockOf, headBlock, type LocalBlock } from './database'
import { StoredState } from './state'

export const GAS_LIMIT = 30_000_000n
export const BASE_FEE = 1_000_000n

const common = createCustomCommon({ chainId: networkFacts(LOCAL).chainId }, Mainnet, {
  hardfork: Hardfork.Cancun,
})

export type CallRequest = { from?: Hex; to?: Hex | null; data?: Hex; input?: Hex; value?: Hex }

/** Runs a call on top of a block, changing nothing. Returns its output and enough gas to send it. */
export async function runCall(
  database: Database,
  request: CallRequest,
  at: Pick<LocalBlock, 'number' | 'timestamp'>,
): Promise<{ output: Hex; gas: bigint }> {
  const vm = await createVM({ common, stateManager: new StoredState(database, at.number) })
  const caller = createAddressFromString(request.from ?? zeroAddress)
  const data = hexToBytes(request.data ?? request.input ?? '0x')
  const { execResult } = await vm.evm.runCall({
    block: header(at),
    caller,
    origin: caller,
    to: request.to ? createAddressFromString(request.to) : undefined,
    value: BigInt(request.value ?? 0),
    data,
    gasLimit: GAS_LIMIT,
  })
  const output = bytesToHex(execResult.returnValue)
  if (execResult.exceptionError)
    throw new NodeRefusal({ code: 3, message: 'execution reverted', data: output })
  // An upper bound, which saves a search: the dearest intrinsic cost, and room for the gas each call holds back.
  return { output, gas: 60_000n + 17n * BigInt(data.length) + (execResult.executionGasUsed * 6n) / 5n }
}

/** Mines a signed transaction into a block of its own, and returns its hash. */
export async function mine(database: Database, raw: Hex, now: number): Promise<Hex> {
  const hash = keccak256(raw)
  // No lock is held while the EVM runs. If another process adds a block meanwhile, this one runs again.
  for (;;) {
    const parent = headBlock(database)
    if (blockOf(database, hash)) return hash
    const at = { number: parent.number + 1, timestamp: now }
    const state = new StoredState(database, parent.number)
    const { body, result } = await execute(state, raw, at).catch((error: Error) => {
      if (error.name === 'SqliteError') throw error
      throw new NodeRefusal({ code: -32000, message: error.message.replace(/ \(vm hf=.*/s, '') })
    })
    const blockHash = keccak256(concat([parent.hash as Hex, hash]))
    const place = { blockHash, blockNumber: toHex(at.number), transactionIndex: '0x0' }
    const block = {
      ...at,
      hash: blockHash,
      transactionHash: hash,
      body: JSON.stringify({ ...body, ...place, hash }),
      receipt: JSON.stringify(receiptOf(result, body, { ...place, transactionHash: hash })),
    }
    if (appendBlock(database, block, state.changes())) return hash
  }
}

type Body = { from: string; to: string | null; type?: string; gas?: string; input?: string }

async function execute(
  stateManager: StoredState,
  raw: Hex,
  at: Pick<LocalBlock, 'number' | 'timestamp'>,
): Promise<{ body: Body; result: RunTxResult }> {
  const tx = createTxFromRLP(hexToBytes(raw), { common })
  const result = await runTx(await createVM({ common, stateManager }), { tx, block: header(at) })
  const { gasLimit, data, to = null, ...fields } = tx.toJSON()
  return {
    body: { ...fields, from: tx.getSenderAddress().toString(), to, gas: gasLimit, input: data },
    result,
  }
}

function receiptOf(result: RunTxResult, { from, to, type }: Body, place: object): object {
  return {
    ...place,
    from,
    to,
    type,
    status: result.execResult.exceptionError ? '0x0' : '0x1',
    contractAddress: result.createdAddress?.toString() ?? null,
    gasUsed: toHex(result.totalGasSpent),
    cumulativeGasUsed: toHex(result.totalGasSpent),
    effectiveGasPrice: toHex(result.amountSpent / result.totalGasSpent),
    logsBloom: bytesToHex(result.bloom.bitvector),
    logs: result.receipt.logs.map(([address, topics, data], index) => ({
      ...place,
      address: bytesToHex(address),
      topics: topics.map((topic) => bytesToHex(topic)),
      data: bytesToHex(data),
      logIndex: toHex(index),
      removed: false,
    })),
  }
}

function header({ number, timestamp }: Pick<LocalBlock, 'number' | 'timestamp'>): Block {
  return createBlock(
    { header: { number, timestamp, gasLimit: GAS_LIMIT, baseFeePerGas: BASE_FEE } },
    { common },
  )
}
