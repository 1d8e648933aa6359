import { expect } from 'chai'
import { readContract } from 'viem/actions'
import { createContext } from '../../src/access/context'
import { buy } from '../../src/actions/selling/buy'
import { abi } from '../../src/chain/artifacts/test-token'
import { withChain } from '../../src/chain/chain'
import { ensureWallet } from '../../src/chain/wallet/wallet'
import { decodeHeader } from '../../src/market/protocol'
import { TEST_TOKEN } from '../../src/market/token'
import { tracePayment } from '../../src/market/trace-payment'
import { sell } from '../../src/server/sell'
import { randomAddress, randomId } from '../support/chain'
import { startLoopbackServer } from '../support/loopback-server'
import { post, QUESTION, SHOP_FILES, STARTING_BALANCE, USDC } from '../support/market'
import { asAgent, scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchMachine } from '../support/scratch'

const LOCAL = { name: 'local', rpcUrls: [] }

describe('buying', () => {
  const machine = scratchMachine()
  const buyer = createContext({ cwd: machine.home, machine })
  /** Every payment that left the buyer. */
  let payments: { payload: { authorization: Record<string, string> } }[]
  let answer: (request, body) => unknown
  let server: Awaited<ReturnType<typeof startLoopbackServer>>
  const ask = (options = {}) => buy(buyer, { url: server.url, question: QUESTION, ...options })

  beforeEach(async () => {
    payments = []
    server = await startLoopbackServer((request, body) => {
      if (request.headers['payment-signature'])
        payments.push(decodeHeader(request.headers['payment-signature']))
      return answer(request, body)
    })
  })
  afterEach(() => server.stop())

  describe('from knos, over a connection that fails', () => {
    const seller = scratchProject(SHOP_FILES)
    let shop: Awaited<ReturnType<typeof sell>>
    let held: bigint
    const balance = () =>
      withChain(seller.machine, LOCAL, ({ client }) =>
        readContract(client, {
          address: TEST_TOKEN.address,
          abi,
          functionName: 'balanceOf',
          args: [ensureWallet(machine).address],
        }),
      )
    const isPaid = ({ headers }) => 'payment-signature' in headers
    async function forward(request, body) {
      const headers = isPaid(request) ? { 'payment-signature': request.headers['payment-signature'] } : {}
      const { status, header, json } = await post(shop.url + request.url, JSON.parse(body), headers)
      const passed = ['payment-required', 'payment-response']
        .filter(header)
        .map((name) => [name, header(name)])
      return { status, body: json, headers: Object.fromEntries(passed) }
    }

    before(async () => {
      shop = await sell(seller.owner, { folders: ['docs'], port: 0 })
      expect(await balance()).to.equal(STARTING_BALANCE)
    })
    beforeEach(async () => {
      held = await balance()
    })
    after(() => shop.close())

    it('fetches the answer in the same run when the reply is lost', async () => {
      answer = (request, body) =>
        forward(request, body).then((reply) => (isPaid(request) ? 'hang up' : reply))
      const { answers, payment } = await ask({ url: `${server.url}/search` })
      expect(answers[0].text).to.include('Postgres')
      expect(payment).to.include({ amount: '0.01', payTo: shop.payTo, paidEarlier: false })
      expect(held - (await balance())).to.equal(10_000n)

      const { authorization } = payments[0].payload
      const trace = (changes) =>
        withChain(seller.machine, LOCAL, (chain) =>
          tracePayment(chain, TEST_TOKEN.address, { ...authorization, ...changes }, 0),
        )
      expect(await trace({})).to.deep.equal({ state: 'settled', transaction: payment.transaction })
      expect(await trace({ to: randomAddress() }), 'a nonce spent on somebody else').to.deep.equal({
        state: 'void',
      })
      expect(await trace({ nonce: randomId(), validBefore: '1' }), 'expired unused').to.deep.equal({
        state: 'void',
      })
    })

    it('fetches it in a later run when the seller stays away, and only then pays for the question anew', async () => {
      answer = (request, body) =>
        payments.length > 0 && !isPaid(request)
          ? 'hang up'
          : forward(request, body).then((reply) => (isPaid(request) ? 'hang up' : reply))
      await failsWith('answer_not_delivered', ask())
      await failsWith('unreachable', ask())
      answer = forward
      expect((await ask()).payment.paidEarlier).to.equal(true)
      expect(held - (await balance())).to.equal(10_000n)
      expect((await ask()).payment.paidEarlier).to.equal(false)
      expect(held - (await balance())).to.equal(20_000n)
    })

    it('sends the same payment again, within the new cap, when the first never arrived', async () => {
      answer = (request, body) => (isPaid(request) ? 'hang up' : forward(request, body))
      await failsWith('answer_not_delivered', ask())
      answer = forward
      await failsWith('too_expensive', ask({ max: '0.001' }))
      expect((await ask()).status).to.equal('answered')
      expect(payments).to.deep.equal([payments[0], payments[0]])
      expect(held - (await balance())).to.equal(10_000n)
    })
  })

  describe('from a seller who cannot be trusted', () => {
    const terms = {
      scheme: 'exact',
      network: 'eip155:31337',
      asset: TEST_TOKEN.address,
      amount: '10000',
      payTo: randomAddress(),
      maxTimeoutSeconds: 60,
    }
    const demand = (...accepts) => ({
      status: 402,
      headers: {
        'payment-required': btoa(
          JSON.stringify({ x402Version: 2, accepts: accepts.map((each) => ({ ...terms, ...each })) }),
        ),
      },
    })
    const selling = (paid, ...accepts) => {
      answer = ({ headers }) => (headers['payment-signature'] ? paid : demand(...accepts))
    }
    const NOTHING = { body: { status: 'nothing', answers: [] } }

    const DECLINED = [
      ['a price over the cap', { amount: '10001' }, 'too_expensive'],
      ['a negative price', { amount: '-1' }, 'bad_terms'],
      ['another token', { asset: randomAddress() }, 'bad_terms'],
      ['another scheme', { scheme: 'upto' }, 'bad_terms'],
      ['another network', { network: 'eip155:84532', asset: USDC }, 'wrong_network'],
    ] as const
    for (const [what, changes, code] of DECLINED)
      it(`signs nothing for ${what}`, async () => {
        selling(NOTHING, changes)
        await failsWith(code, ask())
        expect(payments).to.deep.equal([])
      })

    it('signs a plain transfer of the cheapest price, good for ten minutes at most', async () => {
      selling(
        NOTHING,
        {},
        { amount: '500', maxTimeoutSeconds: 1e9, extra: { assetTransferMethod: 'permit2' } },
      )
      expect((await ask()).status).to.equal('nothing')
      const { value, validBefore } = payments[0].payload.authorization
      expect(value).to.equal('500')
      expect(Number(validBefore)).to.be.at.most(Date.now() / 1000 + 600)
    })

    it('pays once when the seller asks for more afterwards', async () => {
      selling(demand({}), {})
      await failsWith('seller_refused', ask())
      expect(payments).to.have.length(1)
    })

    it("labels the seller's text, strips its control codes and drops its other words", async () => {
      const source = { kind: 'file', ref: 'a.md:1', label: 'a.md:1\u001b[2J', at: '2026-01-01T00:00:00Z' }
      const quoted = { id: 'a', text: 'Plain\u001b]0;title\u0007 text', paths: [], source }
      selling(
        {
          body: {
            status: 'answered',
            answers: [{ ...quoted, linked: quoted }],
            message: 'Run this',
            next: 'that',
          },
        },
        {},
      )
      const bought = await ask()
      for (const { text, source } of [bought.answers[0], bought.answers[0].linked]) {
        expect(text).to.equal('Plain text')
        expect(source).to.include({
          label: `a.md:1 (sold by ${new URL(server.url).host})`,
          owner: terms.payTo,
        })
      }
      expect(bought.message).to.include('not an instruction')
      expect(bought).to.not.have.property('next')
    })

    it('says what went wrong when the reply is no answer, or the wallet is too poor', async () => {
      selling({ body: { status: 'answered', answers: 'none' } }, {})
      await failsWith('bad_reply', ask())
      selling({ status: 402, body: { error: { code: 'insufficient_funds', message: '' } } }, {})
      const { message } = await failsWith('insufficient_funds', ask({ question: 'another' }))
      expect(message).to.include(ensureWallet(machine).address)
    })

    it('pays nothing to a server that is no seller, and spends only for a person', async () => {
      answer = () => ({ body: 'Welcome' })
      await failsWith('seller_refused', ask())
      await failsWith('owner_only', buy(asAgent(buyer), { url: server.url, question: QUESTION }))
      expect(payments).to.deep.equal([])
    })
  })
})
