import { type Address, getAddress, type Hex, isAddress, type TypedDataDefinition } from 'viem'
import { z } from 'zod'
import { DOMAIN, signature } from '../remote/protocol'

/** What `sell` and a buyer say to each other, beyond x402 itself. Each side parses all that it is sent. */
export const PATHS = { search: '/search', again: '/search/again' } as const

export const HEADERS = {
  terms: 'payment-required',
  payment: 'payment-signature',
  receipt: 'payment-response',
} as const

/** One spelling for each, so that a change of letter case cannot pass for another payment. */
export const address = z
  .string()
  .refine((text) => isAddress(text, { strict: false }))
  .transform((text): Address => getAddress(text))
export const bytes32 = z
  .string()
  .regex(/^0x[0-9a-f]{64}$/i)
  .transform((text) => text.toLowerCase() as Hex)
export const amount = z.string().regex(/^\d{1,77}$/)

/** x402's `exact` payload for an EIP-3009 token. Permit2, the other kind, is not taken. */
export const SignedTransfer = z.object({
  signature,
  authorization: z.object({
    from: address,
    to: address,
    value: amount,
    validAfter: amount,
    validBefore: amount,
    nonce: bytes32,
  }),
})

export const SearchRequest = z.object({ query: z.string() })

/** A payment is public once it is on the chain, so asking again takes a new signature from the payer. */
export const AgainRequest = z.object({
  query: z.string(),
  payer: address,
  nonce: bytes32,
  /** Milliseconds since the epoch. */
  issuedAt: z.number().int().positive(),
  signature,
})

export type SignedTransfer = z.infer<typeof SignedTransfer>
export type AgainRequest = z.infer<typeof AgainRequest>

/** Returns what a payer signs to fetch an answer again. The nonce is that of the payment. */
export function fetchAgainMessage({
  nonce,
  query,
  issuedAt,
}: Pick<AgainRequest, 'nonce' | 'query' | 'issuedAt'>): TypedDataDefinition {
  return {
    domain: DOMAIN,
    types: {
      FetchAgain: [
        { name: 'nonce', type: 'bytes32' },
        { name: 'query', type: 'string' },
        { name: 'issuedAt', type: 'uint256' },
      ],
    },
    primaryType: 'FetchAgain',
    message: { nonce, query, issuedAt: BigInt(issuedAt) },
  }
}

/** Returns the JSON in one of x402's headers, or undefined if there is none in it. */
export function decodeHeader(header: string | null | undefined): unknown {
  try {
    return JSON.parse(Buffer.from(header ?? '', 'base64').toString())
  } catch {
    return undefined
  }
}
