import {
  type Address,
  encodeFunctionData,
  type Hex,
  type LocalAccount,
  parseEther,
  zeroAddress,
  zeroHash,
} from 'viem'
import { estimateFeesPerGas } from 'viem/actions'
import { abi } from '../artifacts/knos-team'
import type { Chain } from '../chain'
import { dataFeeRoom } from '../payer'
import type { SendOptions } from '../send'
import { type Role, rankOf } from './roles'

export type Offer = {
  key: Address
  sealedName: Hex
  role: Role
  /** Seconds from acceptance, or null for no expiry. */
  duration: number | null
  only: Hex | null
  /** The member whose key this one replaces. */
  replaces: Address | null
}

/** Keeps one transaction well inside the 16 million gas that it may use. */
export const MAX_INVITES = 20
/** Enough to accept even if fees treble before the invite is used. */
const ACCEPT_GAS = 1_500_000n
/** What the member gets for their own fees: about this many shares, up to a limit for dear chains. */
const ALLOWANCE = { shares: 10n, gasEach: 300_000n, most: parseEther('0.005') }
const TYPICAL_CALL_BYTES = 260

/** Returns the wei to put on each invite's key, at today's fees. */
export async function inviteFunding(chain: Chain): Promise<bigint> {
  const [{ maxFeePerGas }, dataFee] = await Promise.all([
    estimateFeesPerGas(chain.client),
    dataFeeRoom(chain, TYPICAL_CALL_BYTES),
  ])
  const allowance = ALLOWANCE.shares * (ALLOWANCE.gasEach * maxFeePerGas + dataFee)
  return ACCEPT_GAS * maxFeePerGas + dataFee + (allowance < ALLOWANCE.most ? allowance : ALLOWANCE.most)
}

/** Returns the call that registers some invites, and sends each key `funding`. */
export function inviteCall(team: Address, offers: readonly Offer[], funding: bigint): SendOptions {
  const terms = offers.map(({ key, sealedName, role, duration, only, replaces }) => ({
    key,
    sealedName,
    funding,
    rank: rankOf(role),
    duration: duration ?? 0,
    only: only ?? zeroHash,
    replaces: replaces ?? zeroAddress,
  }))
  const data = encodeFunctionData({ abi, functionName: 'invite', args: [terms] })
  return { to: team, data, value: funding * BigInt(offers.length) }
}

/** Returns the call by which an invite's key admits `member`, who signs for it. */
export async function acceptCall(
  { chainId }: Chain,
  { team, key, member }: { team: Address; key: Address; member: LocalAccount },
): Promise<SendOptions> {
  const signature = await member.signTypedData({
    domain: { name: 'KnosTeam', version: '1', chainId, verifyingContract: team },
    types: {
      Accept: [
        { name: 'key', type: 'address' },
        { name: 'member', type: 'address' },
      ],
    },
    primaryType: 'Accept',
    message: { key, member: member.address },
  })
  const args = [member.address, signature] as const
  return { to: team, data: encodeFunctionData({ abi, functionName: 'accept', args }) }
}
