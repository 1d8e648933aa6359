import { KnosError } from '../errors'
import type { Environment } from '../machine'
import { oneLine } from '../text/phrases'

/** Which network to use, in the form that is stored. No URLs means the network's public ones. */
export type NetworkChoice = { name: string; rpcUrls: string[] }

/** `--network` and `--rpc-url`. Several URLs, separated by commas, are fallbacks. */
export type NetworkFlags = { network?: string; rpcUrl?: string }

export type NetworkFacts = {
  chainId: number
  /** Whether its coin is worthless, so that knos may spend it on a deployment unasked. */
  testnet: boolean
  /** In the order that they are tried. */
  publicRpcUrls?: string[]
  explorer?: string
  faucet?: string
}

export const LOCAL = 'local'
const DEFAULT = 'base-sepolia'
const MAX_RPC_URLS = 8

const KNOWN = new Map<string, NetworkFacts>([
  [
    DEFAULT,
    {
      chainId: 84532,
      testnet: true,
      // The second is the one that Base's docs name for when its own is down. They name none for mainnet.
      publicRpcUrls: ['https://sepolia.base.org', 'https://base-sepolia-rpc.publicnode.com'],
      explorer: 'https://sepolia.basescan.org',
      faucet: 'https://portal.cdp.coinbase.com/products/faucet',
    },
  ],
  [
    'base',
    {
      chainId: 8453,
      testnet: false,
      publicRpcUrls: ['https://mainnet.base.org'],
      explorer: 'https://basescan.org',
    },
  ],
  [LOCAL, { chainId: 31337, testnet: true }],
])

/** Returns what is known of a network. One that knos has no name for is named by its chain id. */
export function networkFacts(name: string): NetworkFacts {
  return KNOWN.get(name) ?? { chainId: Number(name), testnet: false }
}

/** Returns the URLs to dial. A person who gave their own is never sent to a public one, even if theirs is down. */
export function rpcUrlsOf({ name, rpcUrls }: NetworkChoice): string[] {
  return rpcUrls.length > 0 ? rpcUrls : (networkFacts(name).publicRpcUrls ?? [])
}

/** Returns the explorer's page at `path`, such as `address/<address>`, or null on a network without one. */
export function explorerUrl(name: string, path: string): string | null {
  const { explorer } = networkFacts(name)
  return explorer ? `${explorer}/${path}` : null
}

/** Returns a transaction's page on the explorer, or null if there is no transaction or no explorer. */
export function transactionUrl(name: string, transaction: string | null): string | null {
  return transaction && explorerUrl(name, `tx/${transaction}`)
}

export type ChooseNetworkOptions = NetworkFlags & {
  env: Environment
  /** What the repo or joined owner already uses. Only a flag overrides its name. */
  kept?: NetworkChoice
  /** The machine's own default, which the environment overrides. */
  fallback?: NetworkChoice
}

/** Returns the name of the network that flags, the kept choice and the environment give, in that order. */
export function chooseNetworkName({ network, rpcUrl, env, kept, fallback }: ChooseNetworkOptions): string {
  // An RPC URL never means the embedded chain, so a default of `local` yields to one.
  const byDefault = [nameIn(env), fallback?.name].find((each) => each && !(each === LOCAL && rpcUrl))
  return network === undefined ? (kept?.name ?? byDefault ?? DEFAULT) : parseName(network)
}

/** Returns that network with the URLs that reach it. Throws if there are none. */
export function chooseNetwork(options: ChooseNetworkOptions): NetworkChoice {
  const { rpcUrl, env, kept, fallback } = options
  const name = chooseNetworkName(options)
  if (name === LOCAL) {
    if (rpcUrl === undefined) return { name, rpcUrls: [] }
    throw new KnosError('bad_network', 'The local network is built in, and has no RPC URL.', {
      hint: 'Leave out --rpc-url, or name the chain it serves with --network.',
    })
  }
  const envUrl = [undefined, LOCAL, name].includes(nameIn(env)) ? env.KNOS_RPC_URL || undefined : undefined
  const typed = rpcUrl ?? envUrl
  const remembered = [kept, fallback].find((choice) => choice?.name === name)?.rpcUrls ?? []
  const rpcUrls = typed === undefined ? remembered : parseRpcUrls(typed)
  if (rpcUrlsOf({ name, rpcUrls }).length > 0) return { name, rpcUrls }
  throw new KnosError('bad_network', `knos knows no RPC URL for chain ${name}.`, {
    hint: 'Give one with --rpc-url.',
  })
}

/** Returns the URLs in a comma-separated list. An error never repeats one, as they often hold API keys. */
export function parseRpcUrls(list: string): string[] {
  const urls = list.split(/[\s,]+/).filter(Boolean)
  const isHttp = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url)
  if (urls.length > 0 && urls.length <= MAX_RPC_URLS && urls.every(isHttp)) return urls
  throw new KnosError('bad_rpc_url', 'That is not an RPC URL.', {
    hint: `Give up to ${MAX_RPC_URLS} http:// or https:// URLs, separated by commas.`,
  })
}

function nameIn({ KNOS_NETWORK }: Environment): string | undefined {
  return KNOS_NETWORK ? parseName(KNOS_NETWORK) : undefined
}

function parseName(typed: string): string {
  const name = typed.trim().toLowerCase()
  if (KNOWN.has(name)) return name
  if (/^[1-9]\d{0,14}$/.test(name))
    return [...KNOWN].find(([known, { chainId }]) => known !== LOCAL && chainId === Number(name))?.[0] ?? name
  throw new KnosError('bad_network', `"${oneLine(typed, 30)}" is not a network.`, {
    hint: 'Use base-sepolia, base, local, or a chain id with --rpc-url.',
  })
}
