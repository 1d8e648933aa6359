import type { Chain } from 'viem'
import { errorCode, KnosError } from '../../errors'

/** The part of Virtuals' SDK that knos uses, as its README and the source of version 0.1.7 describe it. */
export type AcpSdk = {
  AcpAgent: { create(input: AgentInput): Promise<AcpAgent> }
  PrivyAlchemyEvmProviderAdapter: { create(config: WalletConfig): Promise<unknown> }
  AssetToken: { usdcFromRaw(amount: bigint, chainId: number): AssetToken }
  SseTransport: new (options: { serverUrl: string }) => unknown
  AcpApiClient: new (options: { serverUrl: string }) => unknown
  ACP_SERVER_URL: string
  ACP_TESTNET_SERVER_URL: string
  PRIVY_APP_ID: string
  TESTNET_PRIVY_APP_ID: string
}

type AgentInput = { provider: unknown; evmProvider: unknown; transport: unknown; api: unknown }

type WalletConfig = {
  walletAddress: string
  walletId: string
  signerPrivateKey: string
  builderCode?: string
  chains: Chain[]
  serverUrl: string
  privyAppId: string
}

type AssetToken = { rawAmount: bigint }

export type AcpAgent = {
  readonly sessions: JobSession[]
  on(event: 'entry', handler: (session: JobSession) => Promise<void>): unknown
  start(): Promise<void>
  stop(): Promise<void>
}

export type JobEntry =
  { kind: 'message'; from: string; contentType: string; content: string } | { kind: 'system' }

export type JobSession = {
  jobId: string
  chainId: number
  status: 'open' | 'budget_set' | 'funded' | 'submitted' | 'completed' | 'rejected' | 'expired'
  entries: JobEntry[]
  fetchJob(): Promise<AcpJob>
  setBudget(amount: AssetToken): Promise<void>
  submit(deliverable: string): Promise<void>
  /** Ends the job and refunds the buyer. A reason of over 32 bytes reaches the chain only as its hash. */
  reject(reason: string): Promise<void>
  sendMessage(content: string): Promise<void>
}

export type AcpJob = {
  clientAddress: string
  providerAddress: string
  budget: AssetToken
  /** Seconds since the epoch. */
  expiredAt: bigint
  status: 'OPEN' | 'FUNDED' | 'SUBMITTED' | 'COMPLETED' | 'REJECTED' | 'EXPIRED'
}

const PACKAGE = '@virtuals-protocol/acp-node-v2'

/** Returns the SDK. It is large, so it is an optional peer that only `sell --acp` loads. */
export async function loadAcpSdk(name: string = PACKAGE): Promise<AcpSdk> {
  try {
    return await import(name)
  } catch (cause) {
    const missing = errorCode(cause).endsWith('MODULE_NOT_FOUND')
    throw new KnosError(
      'acp_sdk_missing',
      `Selling on ACP needs ${name}, which ${missing ? 'is not installed' : 'did not load'}.`,
      {
        hint: `Install it beside knos: \`npm install -g ${name}\`, or without -g if knos is a dependency of your project.`,
        cause,
      },
    )
  }
}
