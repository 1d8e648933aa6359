import { randomBytes } from 'node:crypto'
import { type Address, getAddress, hashMessage, type LocalAccount, parseAbi, verifyMessage } from 'viem'
import { readContract } from 'viem/actions'
import { parseSiweMessage, validateSiweMessage } from 'viem/siwe'
import { rootCause, withChain } from '../../../chain/chain'
import { isDeployed } from '../../../chain/deploy'
import { type NetworkChoice, networkFacts } from '../../../chain/network-choice'
import { KnosError } from '../../../errors'
import type { Machine } from '../../../machine'
import { countStranger } from '../../../sharing/machine-database'
import { MINUTE } from '../../../text/time'
import { type Challenge, ownerProof, ownerResource, type SignedIn, SignInRequest } from '../../protocol'
import type { Proven } from '../authenticator'
import { createTickets } from './tickets'

/** The owner's side of Sign-In with Ethereum. */
export type Verifier = {
  challenge(): Promise<Challenge>
  /** Returns a token and the owner's own proof, or throws `sign_in_refused`. */
  admit(request: unknown): Promise<SignedIn>
  /** Returns who holds a token. It proves an address and grants nothing. */
  identify(token: string): Proven | undefined
}

export type VerifierOptions = {
  machine: Machine
  owner: LocalAccount
  /** Every origin at which this server may be dialled. */
  origins: readonly string[]
  /** The networks that shares are on, the usual one first. */
  networks: () => Promise<[NetworkChoice, ...NetworkChoice[]]>
}

const NONCE_LIFE_MS = 2 * MINUTE
export const TOKEN_LIFE_MS = 15 * MINUTE

const ERC1271 = parseAbi(['function isValidSignature(bytes32 hash, bytes signature) view returns (bytes4)'])
const ERC1271_VALID = '0x1626ba7e'

/** Returns the verifier of one running server. */
export function createVerifier({ machine, owner, origins, networks }: VerifierOptions): Verifier {
  const nonces = createTickets()
  const tokens = createTickets()
  const spent = new Set<string>()

  /** It does not await, so of two racing copies of a message only one goes on. */
  function spend(nonce: string, now: number): boolean {
    for (const old of spent) {
      if (nonces.open(old, now) !== undefined) break
      spent.delete(old)
    }
    if (nonces.open(nonce, now) === undefined || spent.has(nonce)) return false
    spent.add(nonce)
    return true
  }

  async function admit(body: unknown): Promise<SignedIn> {
    const request = SignInRequest.safeParse(body).data
    const fields = parseSiweMessage(request?.message ?? '')
    const { address, scheme = 'https', domain, uri, nonce = '', chainId, expirationTime, resources } = fields
    if (!request || !address) throw refused('it is not a Sign-In with Ethereum message')

    const now = machine.now()
    const origin = `${scheme}://${domain}`
    const network = (await networks()).find(({ name }) => networkFacts(name).chainId === chainId)
    if (!origins.includes(origin) || !`${uri}/`.startsWith(`${origin}/`))
      throw refused('it names another server')
    if (!resources?.includes(ownerResource(owner.address))) throw refused('it names another owner')
    if (!network) throw refused('it names another chain')
    if (!expirationTime || !validateSiweMessage({ message: fields, time: new Date(now) }))
      throw refused('it has expired')
    if (!spend(nonce, now)) throw refused('its nonce is used, old or unknown')

    const caller = await prove(machine, network, { ...request, address: getAddress(address) })
    if (!caller) throw refused('its signature does not match')
    return {
      token: tokens.issue(JSON.stringify(caller), now + TOKEN_LIFE_MS),
      proof: await owner.signTypedData(ownerProof(request.message)),
    }
  }

  return {
    challenge: async () => ({
      nonce: nonces.issue(randomBytes(12).toString('base64'), machine.now() + NONCE_LIFE_MS),
      chainId: networkFacts((await networks())[0].name).chainId,
    }),
    admit: (request) =>
      admit(request).catch((error: unknown) => {
        countStranger(machine)
        throw error
      }),
    identify: (token) => JSON.parse(tokens.open(token, machine.now()) ?? 'null') ?? undefined,
  }
}

async function prove(
  machine: Machine,
  network: NetworkChoice,
  signed: SignInRequest & { address: Address },
): Promise<Proven | undefined> {
  const { address, message, signature } = signed
  if (await verifyMessage(signed).catch(() => false)) return { address }

  const accepted = await withChain(machine, network, async (chain) => {
    const { head, value: isContract } = await isDeployed(chain, address)
    if (!isContract) return false
    const asked = {
      address,
      abi: ERC1271,
      args: [hashMessage(message), signature],
      blockNumber: BigInt(head.blockNumber),
    } as const
    const verdict = await readContract(chain.client, { ...asked, functionName: 'isValidSignature' }).catch(
      (error: unknown) => {
        // A revert is the wallet's "no". An unreachable node is not.
        if (rootCause(error) instanceof KnosError) throw error
      },
    )
    return verdict === ERC1271_VALID
  })
  return accepted ? { address, onlyOn: network.name } : undefined
}

function refused(reason: string): KnosError {
  return new KnosError('sign_in_refused', `The sign-in was refused: ${reason}.`, {
    hint: "Check the URL, the owner's address and this machine's clock. Behind a tunnel, `knos serve` needs --public-url.",
  })
}
