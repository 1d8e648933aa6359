import {
  type Address,
  encodeFunctionData,
  type Hex,
  isAddressEqual,
  type LocalAccount,
  parseEventLogs,
  type TransactionReceipt,
} from 'viem'
import { KnosError } from '../errors'
import { abi, address as contract } from './artifacts/knos-access'
import type { Chain } from './chain'
import { NEVER, readGrants } from './read-grants'
import { replaced, sendTransaction } from './send'

export type GrantChange = { reader: Address; folderId: Hex } & (
  | { kind: 'share'; expiresAt: number | null; publicName?: string }
  | { kind: 'unshare' }
)

/** Where a change landed. There is no hash if the same change got there in somebody else's transaction. */
export type Landed = { transaction: Hex | null; blockNumber: number }

/** A first share costs about 230,000 gas, and a transaction may use about 16 million. */
export const MAX_CHANGES = 50
/** The least gas to offer for each change, because an estimate from a stale node can be far too low. */
const GAS = { share: 250_000n, unshare: 100_000n }

/**
 * Makes the changes in one transaction, and returns only once the chain is known to hold all of them.
 * The caller holds the wallet's turn.
 */
export async function writeGrants(
  chain: Chain,
  account: LocalAccount,
  changes: GrantChange[],
): Promise<Landed> {
  const calls = changes.map(encodeChange)
  const outcome = await sendTransaction(chain, account, {
    to: contract,
    data:
      calls.length === 1
        ? (calls[0] as Hex)
        : encodeFunctionData({ abi, functionName: 'multicall', args: [calls] }),
    minGas: changes.reduce((gas, { kind }) => gas + GAS[kind], 0n),
  })
  const receipt = outcome.status === 'mined' ? outcome.receipt : undefined
  const landed = receipt && { transaction: receipt.transactionHash, blockNumber: Number(receipt.blockNumber) }
  if (landed && changes.every((change) => wasLogged(receipt, account.address, change))) return landed

  // A missing event can be innocent: the reader renounced first, or a wallet sent the same call with more fee.
  const { head, grants } = await readGrants(chain, account.address, [
    ...new Set(changes.map(({ reader }) => reader)),
  ])
  const holds = (change: GrantChange): boolean => {
    const grant = grants.find(
      ({ reader, folderId }) => reader === change.reader && folderId === change.folderId,
    )
    return change.kind === 'unshare' ? !grant : grant?.expiresAt === change.expiresAt
  }
  if (changes.every(holds)) return landed ?? { transaction: null, blockNumber: head.blockNumber }
  const hint = 'The chain does not hold the change. Run the command again.'
  if (landed)
    throw new KnosError(
      'transaction_unconfirmed',
      `Transaction ${landed.transaction} did not make the change.`,
      { hint },
    )
  throw replaced(hint)
}

function encodeChange(change: GrantChange): Hex {
  const { folderId, reader } = change
  if (change.kind === 'unshare')
    return encodeFunctionData({ abi, functionName: 'unshare', args: [folderId, reader] })
  const args = [folderId, reader, BigInt(change.expiresAt ?? NEVER), change.publicName ?? ''] as const
  return encodeFunctionData({ abi, functionName: 'share', args })
}

function wasLogged({ logs }: TransactionReceipt, owner: Address, change: GrantChange): boolean {
  const args = { owner, reader: change.reader, folderId: change.folderId }
  const ours = logs.filter((log) => isAddressEqual(log.address, contract))
  if (change.kind === 'unshare')
    return parseEventLogs({ abi, logs: ours, eventName: 'Unshared', args }).length > 0
  return parseEventLogs({ abi, logs: ours, eventName: 'Shared', args }).some(
    (log) => log.args.expiresAt === BigInt(change.expiresAt ?? NEVER),
  )
}
