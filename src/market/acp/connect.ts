import type { Chain } from 'viem'
import { base, baseSepolia } from 'viem/chains'
import { KnosError } from '../../errors'
import type { AcpCredentials } from './credentials'
import type { AcpAgent, AcpSdk } from './sdk'

const CHAINS = new Map<string, Chain>([
  ['base', base],
  ['base-sepolia', baseSepolia],
])

/** Returns the chain of a network on which the marketplace runs. */
export function acpChain(network: string): Chain {
  const chain = CHAINS.get(network)
  if (chain) return chain
  throw new KnosError('bad_network', `ACP does not run on network ${network}.`, {
    hint: 'Add --network base-sepolia or --network base.',
  })
}

/** Returns an agent for the wallet on one chain, not yet listening. A test chain has servers of its own. */
export async function createAgent(sdk: AcpSdk, credentials: AcpCredentials, chain: Chain): Promise<AcpAgent> {
  const serverUrl = chain.testnet ? sdk.ACP_TESTNET_SERVER_URL : sdk.ACP_SERVER_URL
  const privyAppId = chain.testnet ? sdk.TESTNET_PRIVY_APP_ID : sdk.PRIVY_APP_ID
  const provider = await sdk.PrivyAlchemyEvmProviderAdapter.create({
    ...credentials,
    chains: [chain],
    serverUrl,
    privyAppId,
  })
  return sdk.AcpAgent.create({
    // Version 0.1.7 reads the first name, and later ones are reported to read the second.
    provider,
    evmProvider: provider,
    transport: new sdk.SseTransport({ serverUrl }),
    api: new sdk.AcpApiClient({ serverUrl }),
  })
}
