import { decodeFunctionResult, encodeFunctionData, type Hex, type LocalAccount, parseAbi, size } from 'viem'
import { call } from 'viem/actions'
import type { Chain } from './chain'

/** An account that sends. One that `spendsAll` is used once, and sends along all that its fee leaves. */
export type Payer = LocalAccount & { spendsAll?: boolean }

/** On Base and other OP Stack chains, this quotes the fee for a transaction's data on Ethereum. */
export const FEE_ORACLE = '0x420000000000000000000000000000000000000F'
const abi = parseAbi(['function getL1FeeUpperBound(uint256 size) view returns (uint256)'])
/** A transaction's bytes apart from its data. */
const ENVELOPE_BYTES = 100
/** For a chain that charges such a fee and has no oracle. */
const LEAST_ROOM = 10n ** 12n

/** Returns the wei to leave for the L1 data fee, which is charged on top of gas and moves until the block. */
export async function dataFeeRoom({ client }: Chain, dataBytes: number): Promise<bigint> {
  const args = [BigInt(dataBytes + ENVELOPE_BYTES)] as const
  const { data } = await call(client, { to: FEE_ORACLE, data: encodeFunctionData({ abi, args }) })
  const room = data ? 2n * decodeFunctionResult({ abi, data }) : 0n
  return room > LEAST_ROOM ? room : LEAST_ROOM
}

/** Returns what a balance can send along with a transaction. It is negative if even the fees are too much. */
export async function leftAfterFees(
  chain: Chain,
  balance: bigint,
  { data = '0x', gas = 0n, maxFeePerGas }: { data?: Hex; gas?: bigint; maxFeePerGas: bigint },
): Promise<bigint> {
  return balance - gas * maxFeePerGas - (await dataFeeRoom(chain, size(data)))
}
