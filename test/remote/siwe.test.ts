import { expect } from 'chai'
import fc from 'fast-check'
import { signIn, signInMessage } from '../../src/remote/authenticators/siwe/sign-in'
import type { Verifier } from '../../src/remote/authenticators/siwe/verifier'
import { createVerifier, TOKEN_LIFE_MS } from '../../src/remote/authenticators/siwe/verifier'
import { MINUTE } from '../../src/text/time'
import { installDouble, newAccount, randomAddress } from '../support/chain'
import { startHardhatNode } from '../support/hardhat-node'
import { startLoopbackServer } from '../support/loopback-server'
import { seeded } from '../support/property'
import { failsWith } from '../support/rejection'
import { type ScratchMachine, scratchMachine } from '../support/scratch'

const URL = 'https://owner.example'

describe('signing in', () => {
  const [owner, teammate] = [newAccount(), newAccount()]
  let machine: ScratchMachine
  let verifier: Verifier
  const verifierOn = (network, origin = URL) =>
    createVerifier({ machine, owner, origins: [origin], networks: async () => [network] })
  const LOCAL = { name: 'local', rpcUrls: [] }
  beforeEach(() => {
    machine = scratchMachine()
    verifier = verifierOn(LOCAL)
  })

  async function signed({ address = teammate.address, edit = (text: string) => text, ...changes } = {}) {
    const options = { url: URL, owner: owner.address, now: machine.now(), ...changes }
    const message = edit(signInMessage(address, { ...(await verifier.challenge()), ...changes }, options))
    return { message, signature: await teammate.signMessage({ message }) }
  }
  const refusedFor = async (reason: string, request: unknown) =>
    expect((await failsWith('sign_in_refused', verifier.admit(await request))).message).to.include(reason)

  it('gives a token that names the signer, for a while', async () => {
    const { token } = await verifier.admit(await signed())
    expect(verifier.identify(token)).to.deep.equal({ address: teammate.address })
    expect(verifierOn(LOCAL).identify(token)).to.equal(undefined)
    machine.advance(TOKEN_LIFE_MS)
    expect(verifier.identify(token)).to.equal(undefined)
  })

  it('takes no nonce, altered token or other text for a token', async () => {
    const { token } = await verifier.admit(await signed())
    expect(verifier.identify((await verifier.challenge()).nonce)).to.equal(undefined)
    for (let at = 0; at < token.length; at++)
      expect(
        verifier.identify(token.slice(0, at) + (token[at] === '0' ? '1' : '0') + token.slice(at + 1)),
      ).to.equal(undefined)
    fc.assert(
      fc.property(
        fc.string({ unit: 'binary', size: 'medium' }),
        (text) => verifier.identify(text) === undefined,
      ),
      seeded(100),
    )
  })

  it('accepts a message once, even if it is sent twice at once', async () => {
    const request = await signed()
    const results = await Promise.allSettled([verifier.admit(request), verifier.admit(request)])
    expect(results.map(({ status }) => status)).to.deep.equal(['fulfilled', 'rejected'])
    await refusedFor('nonce', request)
  })

  it('refuses a nonce that is old, or not its own', async () => {
    const request = await signed()
    machine.advance(3 * MINUTE)
    await refusedFor('nonce', request)
    await refusedFor('nonce', signed({ nonce: (await verifierOn(LOCAL).challenge()).nonce }))
  })

  it('refuses a message that has expired, or never would', async () => {
    await refusedFor('expired', signed({ now: machine.now() - 11 * MINUTE }))
    await refusedFor('expired', signed({ edit: (text) => text.replace(/\nExpiration Time: .*/, '') }))
  })

  it('refuses a message relayed from another server, or meant for another owner or chain', async () => {
    for (const url of ['https://other.example', 'http://owner.example', `${URL}:8443`])
      await refusedFor('another server', signed({ url }))
    await refusedFor(
      'another server',
      signed({ edit: (text) => text.replace(`URI: ${URL}`, `URI: ${URL}.other.example`) }),
    )
    await refusedFor('another owner', signed({ owner: randomAddress() }))
    await refusedFor('another chain', signed({ chainId: 8453 }))
  })

  it('refuses one signed by anyone but the address it names, and what is no message', async () => {
    await refusedFor('signature', signed({ address: randomAddress() }))
    for (const body of [null, {}, { message: 'hello', signature: '0x00' }])
      await refusedFor('not a Sign-In', body)
  })

  it('asks a contract wallet, and trusts it on that network alone', async () => {
    const node = await startHardhatNode()
    try {
      verifier = verifierOn({ name: 'base-sepolia', rpcUrls: [node.url] })
      const { address, send } = await installDouble(node, 'SmartWallet')
      await send('setSigner', randomAddress())
      await refusedFor('signature', signed({ address }))
      await refusedFor('signature', { ...(await signed({ address })), signature: '0x00' })
      await send('setSigner', teammate.address)
      const { token } = await verifier.admit(await signed({ address }))
      expect(verifier.identify(token)).to.deep.equal({ address, onlyOn: 'base-sepolia' })
    } finally {
      node.stop()
    }
  })

  describe('as a teammate', () => {
    /** Signs in to a double of an owner's server, which may change what it would have said. */
    async function signInTo(change: (said: object) => object, posted: string[] = []) {
      const server = await startLoopbackServer(async ({ method }, body) => {
        if (method === 'POST') posted.push(body)
        return {
          body: change(
            method === 'GET' ? await verifier.challenge() : await verifier.admit(JSON.parse(body)),
          ),
        }
      })
      verifier = verifierOn(LOCAL, server.url)
      return signIn(teammate, { url: server.url, owner: owner.address, now: machine.now() }).finally(
        server.stop,
      )
    }

    it("refuses a server that offers an earlier sign-in's proof", async () => {
      let proof = ''
      await signInTo((said) => {
        if ('proof' in said) proof = said.proof
        return said
      })
      await failsWith(
        'wrong_owner',
        signInTo((said) => ({ ...said, proof })),
      )
    })

    it('signs nothing for a server that tries to put its own words in the message', async () => {
      const posted = []
      await failsWith(
        'owner_refused',
        signInTo((said) => ({ ...said, nonce: `${said.nonce}\nResources:` }), posted),
      )
      expect(posted).to.be.empty
    })
  })
})
