import canonicalize from 'canonicalize'
import {
  type Address,
  type Hex,
  keccak256,
  stringToHex,
  type TypedDataDefinition,
  verifyTypedData,
} from 'viem'
import { z } from 'zod'
import type { Signer } from '../sharing/own-wallet'
import { address, DOMAIN, hex32, signature } from './protocol'

/** An owner's signed word that they gave this reply to this request, and journalled it. */
export const Receipt = z.object({
  owner: address,
  reader: address,
  /** `digestOf` the tool's name and arguments. */
  request: hex32,
  /** `digestOf` the reply, less its receipt. */
  reply: hex32,
  /** The hash of the audit entry in each repo that was read. */
  entries: z.array(hex32).max(1000),
  /** Where the grant was checked, or 0 if the chain was not asked. */
  blockNumber: z.number().int().nonnegative(),
  /** Seconds since the epoch. */
  at: z.number().int().nonnegative(),
  signature,
})
export type Receipt = z.infer<typeof Receipt>

const TYPES = {
  Receipt: [
    { name: 'owner', type: 'address' },
    { name: 'reader', type: 'address' },
    { name: 'request', type: 'bytes32' },
    { name: 'reply', type: 'bytes32' },
    { name: 'entries', type: 'bytes32[]' },
    { name: 'blockNumber', type: 'uint64' },
    { name: 'at', type: 'uint64' },
  ],
}

/** Returns the keccak256 of a value's RFC 8785 JSON, so that key order and spacing in transit do not matter. */
export function digestOf(value: object): Hex {
  return keccak256(stringToHex(canonicalize(value) ?? ''))
}

/** Returns the receipt, signed under EIP-712. */
export async function signReceipt(
  owner: Signer,
  fields: Omit<Receipt, 'owner' | 'signature'>,
): Promise<Receipt> {
  const unsigned = { owner: owner.address, ...fields }
  return { ...unsigned, signature: await owner.signTypedData(typed(unsigned)) }
}

/** Returns whether `owner` signed exactly this receipt. */
export async function isSignedBy({ signature, ...unsigned }: Receipt, owner: Address): Promise<boolean> {
  return (
    unsigned.owner === owner &&
    verifyTypedData({ ...typed(unsigned), address: owner, signature }).catch(() => false)
  )
}

function typed(message: Omit<Receipt, 'signature'>): TypedDataDefinition {
  return { domain: DOMAIN, types: TYPES, primaryType: 'Receipt', message }
}
