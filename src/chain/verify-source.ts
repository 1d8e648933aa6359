import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import { KnosError } from '../errors'
import { printableLine } from '../text/printable'
import type { Chain } from './chain'
import type { ContractSource } from './sources'
import { ACCESS_SOURCE } from './sources'

export type VerifySourceOptions = {
  /** KnosAccess by default. */
  source?: ContractSource
  /** An Etherscan key, which selects Basescan. Without one the source goes to Sourcify. */
  apiKey?: string
  /** Replaces the service's own API URL. */
  apiUrl?: string
}

export type SourceVerified = { service: 'sourcify' | 'basescan'; alreadyVerified: boolean }

const SourcifyReply = z.object({
  verificationId: z.string().optional(),
  customCode: z.string().optional(),
  message: z.string().optional(),
  isJobCompleted: z.boolean().optional(),
  contract: z.object({ match: z.string().nullish() }).optional(),
  error: z.object({ customCode: z.string().optional(), message: z.string().optional() }).optional(),
})
const EtherscanReply = z.object({ status: z.string(), result: z.string() })

/** Submits the bundled Solidity, and returns once the service says that it matches the deployed code. */
export async function verifySource(
  chain: Chain,
  { source = ACCESS_SOURCE, apiKey, apiUrl }: VerifySourceOptions,
): Promise<SourceVerified> {
  if (apiKey)
    return {
      service: 'basescan',
      alreadyVerified: await toEtherscan(chain, source, apiUrl ?? 'https://api.etherscan.io/v2/api', apiKey),
    }
  return {
    service: 'sourcify',
    alreadyVerified: await toSourcify(chain, source, apiUrl ?? 'https://sourcify.dev/server'),
  }
}

async function toSourcify(chain: Chain, source: ContractSource, apiUrl: string): Promise<boolean> {
  const endpoint = `${apiUrl.replace(/\/+$/, '')}/v2/verify`
  const { verificationId, customCode, message } = await ask(
    chain,
    SourcifyReply,
    `${endpoint}/${chain.chainId}/${source.address}`,
    {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({
        stdJsonInput: source.input,
        compilerVersion: source.compiler,
        contractIdentifier: source.contract,
      }),
    },
  )
  if (customCode === 'already_verified') return true
  if (!verificationId) throw rejected(message)

  const { contract, error } = await poll(
    chain,
    () => ask(chain, SourcifyReply, `${endpoint}/${encodeURIComponent(verificationId)}`),
    ({ isJobCompleted }) => isJobCompleted === true,
  )
  if (error?.customCode === 'already_verified') return true
  if (!contract?.match) throw rejected(error?.message)
  return false
}

async function toEtherscan(
  chain: Chain,
  source: ContractSource,
  apiUrl: string,
  apikey: string,
): Promise<boolean> {
  const url = (query: Record<string, string>): string =>
    `${apiUrl}?${new URLSearchParams({ chainid: String(chain.chainId), module: 'contract', apikey, ...query })}`
  const submitted = await ask(chain, EtherscanReply, url({ action: 'verifysourcecode' }), {
    method: 'POST',
    body: new URLSearchParams({
      contractaddress: source.address,
      contractname: source.contract,
      compilerversion: `v${source.compiler}`,
      codeformat: 'solidity-standard-json-input',
      sourceCode: JSON.stringify(source.input),
    }),
  })
  const { status, result } =
    submitted.status === '1'
      ? await poll(
          chain,
          () => ask(chain, EtherscanReply, url({ action: 'checkverifystatus', guid: submitted.result })),
          (reply) => !/pending|rate limit/i.test(reply.result),
        )
      : submitted
  if (/already verified/i.test(result)) return true
  if (status !== '1') throw rejected(result.replaceAll(apikey, '<key>'))
  return false
}

async function poll<Reply>(
  { patience }: Chain,
  check: () => Promise<Reply>,
  isDone: (reply: Reply) => boolean,
): Promise<Reply> {
  const deadline = performance.now() + patience.receipt
  while (performance.now() < deadline) {
    await sleep(patience.rebroadcast)
    const reply = await check()
    if (isDone(reply)) return reply
  }
  throw new KnosError('verification_pending', 'The source was submitted, and is still being checked.', {
    hint: 'Run `knos network verify` again in a few minutes.',
  })
}

async function ask<Reply>(
  { patience }: Chain,
  shape: z.ZodType<Reply>,
  url: string,
  init: RequestInit = {},
): Promise<Reply> {
  try {
    const response = await fetch(url, {
      ...init,
      signal: AbortSignal.timeout(Math.ceil(3 * patience.request)),
    })
    return shape.parse(await response.json())
  } catch {
    // No cause is kept: it could quote the URL, which holds the API key.
    throw new KnosError('verifier_unreachable', 'The verification service gave no usable answer.', {
      hint: 'Check the connection and any --api-url, then try again.',
    })
  }
}

function rejected(reason = 'no reason given'): KnosError {
  return new KnosError(
    'verification_failed',
    `The source was not verified (${printableLine(reason, 200)}).`,
    { hint: 'A new deployment can take a minute to be indexed. Try again then.' },
  )
}
