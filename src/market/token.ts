import { DEFAULT_ASSETS } from '@x402/evm'
import { type Address, getAddress, type LocalAccount } from 'viem'
import * as testToken from '../chain/artifacts/test-token'
import type { Chain } from '../chain/chain'
import { deploy, isDeployed } from '../chain/deploy'
import { isDevelopmentNode } from '../chain/fresh'
import { LOCAL } from '../chain/network-choice'
import { withWalletTurn } from '../chain/wallet-turn'
import { KnosError } from '../errors'

/** An EIP-3009 token of six decimals. The name and version are those of its EIP-712 domain. */
export type Token = { address: Address; symbol: string; name: string; version: string }

export const TEST_TOKEN: Token = {
  address: testToken.address,
  symbol: 'test USDC',
  name: 'USDC',
  version: '2',
}

/** Returns x402's name for a chain. */
export function networkId(chainId: number): `eip155:${number}` {
  return `eip155:${chainId}`
}

/** Returns USDC on a chain, if x402 knows where it is. */
export function usdcOn(chainId: number): Token | undefined {
  const usdc = DEFAULT_ASSETS[networkId(chainId)]?.find(
    ({ symbol, decimals, assetTransferMethod = 'eip3009' }) =>
      symbol === 'USDC' && decimals === 6 && assetTransferMethod === 'eip3009',
  )
  return usdc && { address: getAddress(usdc.asset), symbol: 'USDC', name: usdc.name, version: usdc.version }
}

/** Returns the token to be paid in: USDC, or on a chain made for trying things, the test token, deployed if need be. */
export async function tokenToSellFor(chain: Chain, deployer: () => LocalAccount): Promise<Token> {
  const usdc = usdcOn(chain.chainId)
  if (usdc && (await isDeployed(chain, usdc.address)).value) return usdc
  if (chain.name !== LOCAL && !(await isDevelopmentNode(chain)))
    throw new KnosError('no_usdc', `knos finds no USDC on network ${chain.name}.`, {
      hint: 'Sell on base, base-sepolia or local, with --network.',
    })
  if (!(await isDeployed(chain, TEST_TOKEN.address)).value) {
    const account = deployer()
    await withWalletTurn(chain, account, () => deploy(chain, account, testToken.bytecode))
  }
  return TEST_TOKEN
}
