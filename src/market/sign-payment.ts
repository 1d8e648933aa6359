import { x402Client } from '@x402/core/client'
import type { PaymentPayload, PaymentRequirements } from '@x402/core/types'
import { ExactEvmScheme } from '@x402/evm/exact/client'
import type { Address, LocalAccount } from 'viem'
import { z } from 'zod'
import { networkFacts } from '../chain/network-choice'
import { KnosError } from '../errors'
import { formatPrice } from './price'
import { address, amount, decodeHeader, type SignedTransfer } from './protocol'
import { networkId, TEST_TOKEN, type Token, usdcOn } from './token'

/** Terms that a buyer is willing to pay. */
export type Quote = {
  network: `eip155:${number}`
  token: Token
  payTo: Address
  amount: string
  seconds: number
}

export type SignedPayment = PaymentPayload & { payload: SignedTransfer }

/** A seller must not get a signature that it can hold for long and cash later. */
const MAX_SECONDS = 600

const Required = z.object({ x402Version: z.literal(2), accepts: z.array(z.unknown()).max(100) })
const Terms = z.object({
  scheme: z.literal('exact'),
  network: z.string().regex(/^eip155:[1-9]\d{0,14}$/),
  asset: address,
  payTo: address,
  amount,
  maxTimeoutSeconds: z.number().int().positive(),
})

/** Returns the cheapest terms in a seller's header that are in USDC, on the buyer's network and within the cap. */
export function chooseQuote(
  header: string | null,
  { network, max }: { network: string; max: bigint },
): Quote {
  const { chainId } = networkFacts(network)
  const accepts = Required.safeParse(decodeHeader(header)).data?.accepts ?? []
  const offered = accepts.flatMap((terms) => Terms.safeParse(terms).data ?? [])
  const here = offered.filter((terms) => terms.network === networkId(chainId))
  const theirs = offered[0]?.network.slice('eip155:'.length)
  if (theirs && here.length === 0) {
    const name =
      ['base', 'base-sepolia', 'local'].find((known) => networkFacts(known).chainId === Number(theirs)) ??
      theirs
    throw new KnosError(
      'wrong_network',
      `The seller is paid on network ${name}, and you are on ${network}. Nothing was paid.`,
      { hint: `Add --network ${name} to pay there.` },
    )
  }

  // The cap is in USDC, so it would mean nothing in a token of the seller's choosing.
  const [quote] = here
    .flatMap(({ asset, payTo, amount, maxTimeoutSeconds }): Quote[] => {
      const token = [usdcOn(chainId), TEST_TOKEN].find((known) => known?.address === asset)
      const seconds = Math.min(maxTimeoutSeconds, MAX_SECONDS)
      return token
        ? [{ network: networkId(chainId), token, payTo, amount: String(BigInt(amount)), seconds }]
        : []
    })
    .sort((a, b) => Number(BigInt(a.amount) - BigInt(b.amount)))
  if (!quote)
    throw new KnosError(
      'bad_terms',
      'The seller names no price in USDC by x402 version 2. Nothing was paid.',
      { hint: 'Check that the URL is one that `knos sell` printed.' },
    )
  if (BigInt(quote.amount) <= max) return quote
  const price = formatPrice(BigInt(quote.amount))
  throw new KnosError(
    'too_expensive',
    `The price is ${price} ${quote.token.symbol}, over your cap of ${formatPrice(max)}. Nothing was paid.`,
    { hint: `Add --max ${price} if it is worth that.` },
  )
}

/** Returns a payment of exactly the quote. Nothing else that the seller sent goes into what is signed. */
export async function signPayment(account: LocalAccount, quote: Quote, url: string): Promise<SignedPayment> {
  const { network, token, payTo, amount, seconds } = quote
  const terms: PaymentRequirements = {
    scheme: 'exact',
    network,
    asset: token.address,
    payTo,
    amount,
    maxTimeoutSeconds: seconds,
    extra: { name: token.name, version: token.version },
  }
  const client = new x402Client()
    .register(network, new ExactEvmScheme(account))
    .setSpendControls({ allowedAssets: [{ network, asset: token.address, maxAmountPerPayment: amount }] })
  return (await client.createPaymentPayload({
    x402Version: 2,
    resource: { url },
    accepts: [terms],
  })) as SignedPayment
}
