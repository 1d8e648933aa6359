import { type Address, type Client, labelhash, namehash, parseAbi, zeroAddress } from 'viem'
import { getEnsAddress, readContract } from 'viem/actions'
import { normalize } from 'viem/ens'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import { printableLine } from '../text/printable'
import { isoDay, SECOND } from '../text/time'
import { clientFor, explainChainError } from './chain'
import { type NetworkChoice, networkFacts, parseRpcUrls, rpcUrlsOf } from './network-choice'
import { jsonRpcNetwork } from './networks/json-rpc'
import { patienceOf } from './patience'

/** A name lives on its own chain, wherever the grants are. `variable` names the RPC URL to ask. */
export const BASENAMES = [
  {
    suffix: '.base.eth',
    network: 'base',
    variable: 'KNOS_BASE_RPC_URL',
    registry: '0xb94704422c2a1e396835a571837aa5ae53285a95',
    registrar: '0x03c4738ee98ae44591e1a4a4f3cab6641d95dd9a',
  },
  {
    suffix: '.basetest.eth',
    network: 'base-sepolia',
    variable: 'KNOS_BASE_SEPOLIA_RPC_URL',
    registry: '0x1493b2567056c2181630115660963E13A8E32735',
    registrar: '0xa0c70ec36c010b55e3c434d6c6ebeec50c705794',
  },
] as const

export const ENS = {
  network: '1',
  variable: 'KNOS_ETHEREUM_RPC_URL',
  publicRpcUrl: 'https://ethereum.reth.rs/rpc',
  universalResolver: '0xeeeeeeee14d718c2b47d9923deab1335e144eeee',
} as const

const abi = parseAbi([
  'function resolver(bytes32 node) view returns (address)',
  'function addr(bytes32 node) view returns (address)',
  'function nameExpires(uint256 id) view returns (uint256)',
])

/** Returns the name in ENS's normal form, which is how it is stored and compared. */
export function normalName(typed: string): string {
  try {
    return normalize(typed.trim())
  } catch {
    throw new KnosError('bad_name', `"${printableLine(typed, 50)}" is not a valid name.`, {
      hint: 'Check its spelling, or give the address instead.',
    })
  }
}

/** Returns the address that a Basename or ENS name points at now. `using` lends its RPC if it is that chain's. */
export async function resolveName(machine: Machine, name: string, using: NetworkChoice): Promise<Address> {
  const basenames = BASENAMES.find(({ suffix }) => name.endsWith(suffix))
  const { network, variable } = basenames ?? ENS
  const { chainId } = networkFacts(network)
  const usual = rpcUrlsOf({ name: network, rpcUrls: using.name === network ? using.rpcUrls : [] })
  const urls = parseRpcUrls(machine.env[variable] || usual.join() || ENS.publicRpcUrl)
  const rpc = jsonRpcNetwork({
    name: basenames?.network ?? 'Ethereum',
    chainId,
    urls,
    timeout: patienceOf(machine.env).request,
  })
  const client = clientFor(rpc, chainId, { ccipRead: !basenames })

  const lookup = basenames
    ? resolveBasename(client, name, { ...basenames, now: machine.now() })
    : getEnsAddress(client, { name, universalResolverAddress: ENS.universalResolver })
  const address = await lookup.catch((error: unknown) => {
    const cause = explainChainError(error)
    if (!(cause instanceof KnosError) || cause.code === 'name_expired') throw cause
    throw new KnosError('name_lookup_failed', `${name} could not be looked up. ${cause.message}`, {
      hint: `Give the address instead, or set ${variable} to a node for that name's chain.`,
      cause,
    })
  })
  if (address && address !== zeroAddress) return address
  throw new KnosError('unknown_name', `${name} does not point at an address.`, {
    hint: 'Check its spelling, or ask for the address that `knos wallet` shows.',
  })
}

async function resolveBasename(
  client: Client,
  name: string,
  { suffix, registry, registrar, now }: (typeof BASENAMES)[number] & { now: number },
): Promise<Address | undefined> {
  const node = namehash(name)
  const resolver = await readContract(client, {
    address: registry,
    abi,
    functionName: 'resolver',
    args: [node],
  })
  if (resolver === zeroAddress) return undefined

  // The registry and resolver go on answering for a lapsed name, which anyone may soon take.
  const id = BigInt(labelhash(name.slice(0, -suffix.length).split('.').at(-1) ?? ''))
  const expiry = await readContract(client, {
    address: registrar,
    abi,
    functionName: 'nameExpires',
    args: [id],
  })
  const expiresAt = Number(expiry) * SECOND
  if (expiresAt <= now)
    throw new KnosError('name_expired', `${name} expired on ${isoDay(expiresAt)}.`, {
      hint: 'Ask for the address that `knos wallet` shows, and give that instead.',
    })
  return readContract(client, { address: resolver, abi, functionName: 'addr', args: [node] })
}
