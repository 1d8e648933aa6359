import { type Address, encodeFunctionData, type Hex, slice } from 'viem'
import { privateKeyToAddress } from 'viem/accounts'
import { readContract } from 'viem/actions'
import { abi, address as factory } from '../artifacts/knos-teams'
import type { Chain } from '../chain'
import { readPinned } from '../fresh'
import { deriveSecret } from '../wallet/derive'
import { readRoster, roleOn } from './read-roster'
import { seal } from './seal'
import { isTeamAt } from './view-team'

/** Where a founder's team of some name is, or will be. */
export type TeamSite = { address: Address; secret: Hex; salt: Hex; exists: boolean }

/** The length of a team's secret, which every invite code carries. */
export const SECRET_BYTES = 16

/**
 * Returns the site of a wallet's team of this name, passing over any that the wallet is no longer in. All of
 * it follows from the wallet's key, so a command that was killed, or a second machine, finds the same team.
 */
export async function findSite(chain: Chain, walletKey: Hex, name: string): Promise<TeamSite> {
  const founder = privateKeyToAddress(walletKey)
  for (let count = 1; ; count++) {
    const seed = deriveSecret(walletKey, `team ${count} named ${name} on ${chain.name}`)
    const salt = deriveSecret(seed, 'salt')
    const { value } = await readPinned(chain, async (blockNumber) => {
      const call = { abi, address: factory, functionName: 'teamFor', args: [founder, salt] } as const
      const address = await readContract(chain.client, { ...call, blockNumber })
      return { address, exists: await isTeamAt(chain, { address, blockNumber }) }
    })
    if (!value.exists || roleOn(await readRoster(chain, value), founder))
      return { ...value, salt, secret: slice(deriveSecret(seed, 'secret'), 0, SECRET_BYTES) }
  }
}

/** Returns the call that makes a team, with its sender as admin and hub. */
export function foundingCall(
  { salt, secret }: TeamSite,
  names: { team: string; founder: string },
): { to: Address; data: Hex } {
  const args = [salt, seal(secret, names.team), seal(secret, names.founder)] as const
  return { to: factory, data: encodeFunctionData({ abi, functionName: 'create', args }) }
}
