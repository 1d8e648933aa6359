import { type Address, type Hex, hashMessage, isAddress, type TypedDataDefinition } from 'viem'
import { z } from 'zod'
import { LIMITS } from '../limits'

/** What an owner's `serve` and a teammate's knos say to each other. Each side parses all that it is sent. */
export const PATHS = { signIn: '/sign-in', shares: '/shares', mcp: '/mcp' } as const

export const hex32 = z.custom<Hex>((value) => typeof value === 'string' && /^0x[0-9a-f]{64}$/.test(value))
export const address = z.custom<Address>((value) => typeof value === 'string' && isAddress(value))
export const signature = z.custom<Hex>(
  (value) => typeof value === 'string' && /^0x([0-9a-f]{2}){1,4096}$/i.test(value),
)
const name = z.string().max(LIMITS.nameCharacters)

/** These two values are all that a server can put into the message that a teammate signs. */
export const Challenge = z.object({
  nonce: z.string().regex(/^[0-9a-f]{16,128}$/),
  chainId: z.number().int().positive(),
})
export const SignInRequest = z.object({ message: z.string().max(2000), signature })
export const SignedIn = z.object({ token: z.string().regex(/^[\w.-]{1,1000}$/), proof: signature })

export const SharedFolders = z.object({
  folders: z
    .array(
      z.object({
        repo: name,
        path: name,
        salt: hex32,
        folderId: hex32,
        network: z.string().regex(/^[a-z0-9-]{1,20}$/),
        expiresAt: z.iso.datetime().nullable(),
      }),
    )
    .max(1000),
  /** The repos whose grants could not be checked just now. */
  unanswered: z.array(name).max(1000).optional(),
})

export type Challenge = z.infer<typeof Challenge>
export type SignInRequest = z.infer<typeof SignInRequest>
export type SignedIn = z.infer<typeof SignedIn>
export type SharedList = z.infer<typeof SharedFolders>
export type SharedFolder = SharedList['folders'][number]

/** Under this EIP-712 domain, nothing that an owner signs for knos can pass for a transaction or a permit. */
export const DOMAIN = { name: 'knos', version: '1' } as const

/** Returns the resource by which a sign-in message names the one owner that may accept it. */
export function ownerResource(owner: Address): string {
  return `urn:knos:owner:${owner}`
}

/** Returns what an owner signs to prove their key: the hash of one sign-in, which holds the teammate's own nonce. */
export function ownerProof(signInMessage: string): TypedDataDefinition {
  return {
    domain: DOMAIN,
    types: { SignInAccepted: [{ name: 'message', type: 'bytes32' }] },
    primaryType: 'SignInAccepted',
    message: { message: hashMessage(signInMessage) },
  }
}
