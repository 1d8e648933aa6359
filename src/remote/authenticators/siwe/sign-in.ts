import { randomBytes } from 'node:crypto'
import { type Address, type LocalAccount, verifyTypedData } from 'viem'
import { createSiweMessage } from 'viem/siwe'
import { KnosError } from '../../../errors'
import { MINUTE } from '../../../text/time'
import { fetchFromOwner } from '../../fetch-from-owner'
import { Challenge, ownerProof, ownerResource, PATHS, SignedIn } from '../../protocol'
import { httpTransport } from '../../transports/http'
import type { Dial } from '../../transports/transport'

export type SignInOptions = {
  /** The origin that is dialled. */
  url: string
  /** Who is expected there. */
  owner: Address
  now: number
}

/** Long enough for two clocks to disagree a little. The server's nonce lapses sooner. */
const MESSAGE_LIFE_MS = 10 * MINUTE

/** viem takes only dotted domains and addresses, though EIP-4361 allows any host, such as `my-laptop`. */
const STAND_IN = 'host.invalid'

/** Returns the message that a teammate signs. It names the origin and owner, so no server can relay it. */
export function signInMessage(
  address: Address,
  { nonce, chainId }: Challenge,
  { url, owner, now }: SignInOptions,
): string {
  const { protocol, host } = new URL(url)
  const message = createSiweMessage({
    version: '1',
    scheme: protocol.slice(0, -1),
    domain: STAND_IN,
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
  return message.replace(STAND_IN, () => host)
}

/** Signs in to an owner's server, and returns a token once that server has proved the owner's key. */
export async function signIn(
  account: LocalAccount,
  options: SignInOptions,
  dial: Dial = httpTransport.dial,
): Promise<string> {
  const endpoint = options.url + PATHS.signIn
  const message = signInMessage(account.address, await fetchFromOwner(dial, Challenge, endpoint), options)
  const { token, proof } = await fetchFromOwner(dial, SignedIn, endpoint, {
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
