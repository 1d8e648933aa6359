import { randomBytes } from 'node:crypto'
import { type Address, type LocalAccount, verifyTypedData } from 'viem'
import { createSiweMessage } from 'viem/siwe'
import type { z } from 'zod'
import { KnosError } from '../../../errors'
import { MINUTE } from '../../../text/time'
import { ownerRefused } from '../../owner-refused'
import { Challenge, ownerProof, ownerResource, PATHS, SignedIn } from '../../protocol'
import { boundedFetch } from '../../transports/bounded-fetch'

export type SignInOptions = {
  /** The origin that is dialled. */
  url: string
  /** Who is expected there. */
  owner: Address
  now: number
}

/** Long enough for two clocks to disagree a little. The server's nonce lapses sooner. */
const MESSAGE_LIFE_MS = 10 * MINUTE

/** Returns the message that a teammate signs. It names the origin and owner, so no server can relay it. */
export function signInMessage(
  address: Address,
  { nonce, chainId }: Challenge,
  { url, owner, now }: SignInOptions,
): string {
  const { protocol, host } = new URL(url)
  return createSiweMessage({
    version: '1',
    scheme: protocol.slice(0, -1),
    domain: host,
    address,
    statement: `Read what ${owner} has shared with me in knos.`,
    uri: url + PATHS.mcp,
    chainId,
    nonce,
    issuedAt: new Date(now),
    expirationTime: new Date(now + MESSAGE_LIFE_MS),
    // The owner's proof covers the whole message, so this makes an old proof useless.
    requestId: randomBytes(16).toString('hex'),
    resources: [ownerResource(owner)],
  })
}

/** Signs in to an owner's server, and returns a token once that server has proved the owner's key. */
export async function signIn(account: LocalAccount, options: SignInOptions): Promise<string> {
  const endpoint = options.url + PATHS.signIn
  const message = signInMessage(account.address, await fetchFromOwner(Challenge, endpoint), options)
  const { token, proof } = await fetchFromOwner(SignedIn, endpoint, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ message, signature: await account.signMessage({ message }) }),
  })
  if (
    await verifyTypedData({ ...ownerProof(message), address: options.owner, signature: proof }).catch(
      () => false,
    )
  )
    return token
  throw new KnosError(
    'wrong_owner',
    `The server at ${options.url} could not prove that it is ${options.owner}.`,
    { hint: 'Ask the owner for the `knos join` line again.' },
  )
}

/** Returns an owner's JSON reply if it has the expected shape, and throws their refusal otherwise. */
export async function fetchFromOwner<Shape>(
  shape: z.ZodType<Shape>,
  url: string,
  init?: RequestInit,
): Promise<Shape> {
  const response = await boundedFetch(url, init)
  const body: unknown = await response.json().catch(() => undefined)
  const { data } = shape.safeParse(body)
  if (response.ok && data) return data
  throw ownerRefused(url, body, `HTTP ${response.status}, and no knos reply`)
}
