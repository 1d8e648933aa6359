import { expect } from 'chai'
import type { Authenticator } from '../../src/remote/authenticators/authenticator'
import { siweAuthenticator } from '../../src/remote/authenticators/siwe'
import { signInMessage } from '../../src/remote/authenticators/siwe/sign-in'
import { DAY } from '../../src/text/time'
import { newAccount } from '../support/chain'
import { oauthAt, plainClient } from '../support/oauth'
import { failsWith } from '../support/rejection'
import { type ScratchMachine, scratchMachine } from '../support/scratch'

const owner = newAccount()

const visit = ({ routes }: Authenticator, method: string, origin: string, body?: string) => {
  const route = routes.find((each) => each.method === method)
  return route.respond(new Request(origin + route.path, { method, body })).then((reply) => reply.json())
}

/** How to make each authenticator, how a caller gets from it the headers that prove an account, and how it refuses. */
const AUTHENTICATORS = {
  'Sign-In with Ethereum': {
    create: (machine: ScratchMachine, origin: string) =>
      siweAuthenticator({
        machine,
        owner,
        origins: [origin],
        networks: async () => [{ name: 'local', rpcUrls: [] }],
      }),
    async prove(authenticator: Authenticator, account: typeof owner, url: string, now: number) {
      const challenge = await visit(authenticator, 'GET', url)
      const message = signInMessage(account.address, challenge, { url, owner: owner.address, now })
      const signed = JSON.stringify({ message, signature: await account.signMessage({ message }) })
      return { authorization: `Bearer ${(await visit(authenticator, 'POST', url, signed)).token}` }
    },
    refuses: (reply: Promise<unknown>) => failsWith('sign_in_refused', reply),
  },
  OAuth: {
    create: (machine: ScratchMachine, origin: string) => oauthAt(machine, origin, owner.address),
    async prove(authenticator: Authenticator, account: typeof owner, url: string) {
      const { send, approveAs } = authenticator as ReturnType<typeof oauthAt>
      const client = await plainClient(`${url}/mcp`, {}, send)
      return { authorization: `Bearer ${(await client.connect(approveAs(account.address))).access_token}` }
    },
    refuses: async (reply: Promise<unknown>) =>
      expect(await reply).to.include({ error: 'invalid_client_metadata' }),
  },
}

for (const [name, { create, prove, refuses }] of Object.entries(AUTHENTICATORS))
  describe(`${name}, as an authenticator`, () => {
    const ORIGIN = 'https://owner.example'
    const [ada, bob] = [newAccount(), newAccount()]
    let machine: ScratchMachine
    let authenticator: Authenticator
    const proofOf = (account: typeof ada) => prove(authenticator, account, ORIGIN, machine.now())
    const whoIs = async (headers: Record<string, string>, at = authenticator) =>
      (await at.authenticate(new Request(`${ORIGIN}/mcp`, { headers })))?.address

    beforeEach(() => {
      machine = scratchMachine()
      authenticator = create(machine, ORIGIN)
    })

    it('knows each caller by their own proof', async () => {
      const [adas, bobs] = [await proofOf(ada), await proofOf(bob)]
      expect([await whoIs(adas), await whoIs(bobs)]).to.eql([ada.address, bob.address])
    })

    it('knows nobody by no proof, a changed one, or a bare address', async () => {
      const { authorization } = await proofOf(ada)
      expect(await whoIs({})).to.equal(undefined)
      for (const forged of [
        `${authorization}00`,
        authorization.slice(0, -2),
        'Bearer',
        `Bearer ${ada.address}`,
      ])
        expect(await whoIs({ authorization: forged })).to.equal(undefined)
    })

    it("takes no other server's proof", async () => {
      expect(await whoIs(await proofOf(ada), create(machine, 'https://other.example'))).to.equal(undefined)
    })

    it('lets a proof lapse', async () => {
      const proof = await proofOf(ada)
      machine.advance(DAY)
      expect(await whoIs(proof)).to.equal(undefined)
    })

    it('refuses what is posted to it in no known form', async () => {
      for (const body of ['', '{', '[]']) await refuses(visit(authenticator, 'POST', ORIGIN, body))
    })

    for (const origin of [
      'http://my-laptop:5667',
      'http://build_box',
      'https://nas.x',
      'http://[fd00::1]:5667',
      'http://hub.lan.',
    ])
      it(`works at ${origin}`, async () => {
        const there = create(machine, origin)
        expect(await whoIs(await prove(there, ada, origin, machine.now()), there)).to.equal(ada.address)
      })
  })
