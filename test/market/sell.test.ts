import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { parseSignature, toHex } from 'viem'
import { writeContract } from 'viem/actions'
import { claim } from '../../src/actions/claim'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { purge } from '../../src/actions/purge'
import { audit } from '../../src/actions/sharing/audit'
import { abi } from '../../src/chain/artifacts/test-token'
import { openChain } from '../../src/chain/chain'
import { ensureWallet } from '../../src/chain/wallet/wallet'
import { knosHome } from '../../src/machine'
import { ownFacilitator } from '../../src/market/own-facilitator'
import { TEST_TOKEN } from '../../src/market/token'
import { sell } from '../../src/server/sell'
import { DAY, MINUTE } from '../../src/text/time'
import { newAccount, randomAddress } from '../support/chain'
import { type Fault, on, refusal, result, startFaultProxy } from '../support/fault-proxy'
import { type HardhatNode, startHardhatNode } from '../support/hardhat-node'
import { startLoopbackServer } from '../support/loopback-server'
import {
  installUsdc,
  post,
  QUESTION,
  SHOP_FILES,
  STARTING_BALANCE,
  stockBuyer,
  USDC,
} from '../support/market'
import { scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchMachine } from '../support/scratch'

const PRICE = 10_000n

describe('selling over x402', () => {
  let node: HardhatNode
  let proxy: Awaited<ReturnType<typeof startFaultProxy>>
  let usdc: Awaited<ReturnType<typeof installUsdc>>
  let shop: Awaited<ReturnType<typeof open>>
  let project: ReturnType<typeof scratchProject>
  const notices: string[] = []
  const cleanups = []

  const onNode = () =>
    scratchMachine({ KNOS_NETWORK: 'base-sepolia', KNOS_RPC_URL: proxy.url, KNOS_CHAIN_TIMEOUT: '10' })
  const spentBy = async ({ address }) => STARTING_BALANCE - (await usdc.balanceOf(address))
  async function open(options = {}, { owner } = project) {
    const context = { ...owner, onNotice: (notice) => void notices.push(notice) }
    const selling = await sell(context, { folders: ['docs'], port: 0, ...options })
    cleanups.push(selling.close)
    return selling
  }
  async function paidBuyer(query = QUESTION) {
    const buyer = stockBuyer(shop.url)
    const payment = await buyer.sign()
    const sold = await buyer.send(payment, query)
    expect(sold.status, JSON.stringify(sold.json)).to.equal(200)
    return { buyer, payment, sold }
  }

  before(async () => {
    node = await startHardhatNode()
    proxy = await startFaultProxy(node.url)
    usdc = await installUsdc(node)
    project = scratchProject(SHOP_FILES, onNode())
    await node.fund(ensureWallet(project.machine, 'settlement').address)
    shop = await open()
  })
  afterEach(() => {
    proxy.fault = undefined
  })
  after(async () => {
    for (const cleanup of cleanups) await cleanup()
    proxy.stop()
    node.stop()
  })

  describe('a payment', () => {
    it('is asked for with terms that say an empty answer is charged', async () => {
      const unpaid = await post(`${shop.url}/search`, { query: QUESTION })
      expect([unpaid.status, unpaid.code]).to.deep.equal([402, 'payment_required'])
      const { resource, accepts } = stockBuyer(shop.url).client.getPaymentRequiredResponse(unpaid.header)
      expect(resource.description).to.include('finds nothing is still charged')
      expect(accepts[0]).to.include({ amount: '10000', asset: USDC, payTo: shop.payTo })
      expect((await (await fetch(shop.url)).json()).accepts).to.deep.equal(accepts)
    })

    const REFUSED = [
      ['underpaid', { amount: '9999' }, 'wrong_terms'],
      ['overpaid', { amount: '10001' }, 'wrong_terms'],
      ['made out to somebody else', { payTo: randomAddress() }, 'wrong_terms'],
      ['expired', { maxTimeoutSeconds: -1 }, 'payment_expired'],
      ['signed for another domain', { extra: { name: 'Other', version: '2' } }, 'payment_invalid'],
    ] as const
    for (const [what, changes, code] of REFUSED)
      it(`gets no answer, and is not taken, when it is ${what}`, async () => {
        const buyer = stockBuyer(shop.url)
        const refused = await buyer.send(await buyer.sign(changes))
        expect([refused.status, refused.code]).to.deep.equal([402, code])
        expect(refused.json).to.have.keys('error')
        expect(await spentBy(buyer)).to.equal(0n)
      })

    it('gets no answer when its amount was raised after signing, or it is no payment at all', async () => {
      const buyer = stockBuyer(shop.url)
      const payment = await buyer.sign({ amount: '1' })
      payment.payload.authorization.value = String(PRICE)
      expect((await buyer.send(payment)).code).to.equal('payment_invalid')
      for (const header of ['', '%%%', btoa('null'), btoa('{"x402Version":2}')])
        expect(
          (await post(`${shop.url}/search`, { query: QUESTION }, { 'payment-signature': header })).status,
        ).to.equal(402)
    })

    it('gets no answer when the wallet is too poor', async () => {
      const { account } = await node.fundedWallet()
      const args = [randomAddress(), STARTING_BALANCE] as const
      await writeContract(usdc.client, {
        account,
        chain: null,
        address: USDC,
        abi,
        functionName: 'transfer',
        args,
      })
      const buyer = stockBuyer(shop.url, account)
      expect((await buyer.send(await buyer.sign())).code).to.equal('insufficient_funds')
    })

    it('cannot be replayed', async () => {
      const { buyer, payment } = await paidBuyer()
      expect((await buyer.send(payment)).code).to.equal('payment_used')
      expect(await spentBy(buyer)).to.equal(PRICE)
    })

    it('buys one answer when sent several times at once, in another letter case or to another repo', async () => {
      const other = await open({}, scratchProject(SHOP_FILES, project.machine))
      const buyer = stockBuyer(shop.url)
      const payment = await buyer.sign()
      const shouted = structuredClone(payment)
      shouted.payload.authorization.nonce = `0x${payment.payload.authorization.nonce.slice(2).toUpperCase()}`
      const replies = await Promise.all([
        buyer.send(payment),
        buyer.send(payment),
        buyer.send(shouted),
        buyer.send(payment, QUESTION, other.url),
      ])
      expect(replies.map(({ status }) => status).sort()).to.deep.equal([200, 402, 402, 402])
      expect(await spentBy(buyer)).to.equal(PRICE)
    })

    it('settles for each of several buyers at once', async () => {
      const paid = await Promise.all([paidBuyer(), paidBuyer(), paidBuyer()])
      for (const { buyer } of paid) expect(await spentBy(buyer)).to.equal(PRICE)
    })

    it('is not taken for a question that cannot be asked', async () => {
      const buyer = stockBuyer(shop.url)
      const payment = await buyer.sign()
      for (const query of [' ', 'x'.repeat(4001), 7])
        expect((await buyer.send(payment, query)).status).to.equal(400)
      expect((await buyer.send(payment, 'x'.repeat(70_000))).status).to.equal(413)
      expect(await spentBy(buyer)).to.equal(0n)
    })

    it('is not taken while the chain cannot be asked, and the buyer is not told where the node is', async () => {
      const buyer = stockBuyer(shop.url)
      const payment = await buyer.sign()
      proxy.fault = () => 'hang up'
      const refused = await buyer.send(payment)
      expect([refused.status, refused.code]).to.deep.equal([503, 'rpc_unreachable'])
      expect(JSON.stringify(refused.json)).to.not.include('127.0.0.1')
    })

    it('is not sent when it would burn the gas of the seller', async () => {
      const buyer = stockBuyer(shop.url)
      proxy.fault = on('eth_estimateGas', () => result('0x100000'))
      expect((await buyer.send(await buyer.sign())).code).to.equal('payment_unsettled')
      expect(notices.at(-1)).to.include('the limit is 500000')
    })
  })

  describe('the answer', () => {
    it('is honest, and charged, when nothing in the offered folders fits', async () => {
      const { buyer, sold } = await paidBuyer('zanzibar rounding of invoices')
      expect(sold.json).to.deep.include({ status: 'nothing', answers: [] })
      expect(await spentBy(buyer)).to.equal(PRICE)
    })

    it('leaves out uncommitted work, and knows nothing of claims', async () => {
      project.repo.write({ 'docs/draft.md': 'Jobs will live in Kafka.\n' })
      await claim(project.agent, { topic: 'jobs', paths: ['docs'] })
      const { sold } = await paidBuyer()
      expect(sold.json).to.deep.include({ status: 'answered', held: [] })
      expect(JSON.stringify(sold.json)).to.include('Postgres').and.not.include('Kafka')
    })

    it('is withheld until the payment settles, and is then fetched for the one payment', async () => {
      const buyer = stockBuyer(shop.url)
      const payment = await buyer.sign()
      proxy.fault = on('eth_sendRawTransaction', () => refusal(-32000, 'txpool is full'))
      const refused = await buyer.send(payment)
      expect([refused.status, refused.code]).to.deep.equal([503, 'payment_unsettled'])
      expect((await buyer.again(payment)).code).to.equal('payment_unsettled')
      expect(await spentBy(buyer)).to.equal(0n)

      proxy.fault = undefined
      expect((await buyer.again(payment)).json.status).to.equal('answered')
      expect(await spentBy(buyer)).to.equal(PRICE)
    })

    it('reaches a buyer whose payment is settling when the seller stops, and no new one is taken', async () => {
      const closing = await sell(project.owner, { folders: ['docs'], port: 0 })
      const [buyer, latecomer] = [stockBuyer(closing.url), stockBuyer(closing.url)]
      const [payment, latePayment] = [await buyer.sign(), await latecomer.sign()]
      let closed: Promise<void>
      let late: Awaited<ReturnType<typeof post>>
      const stopMidway = async (call, forward) => {
        closed = closing.close()
        late = await latecomer.send(latePayment).catch(() => undefined)
        return forward(call)
      }
      proxy.fault = on('eth_sendRawTransaction', stopMidway, 1)
      expect((await buyer.send(payment)).json.status).to.equal('answered')
      await closed
      expect([late.status, late.code]).to.deep.equal([503, 'closing'])
      expect([await spentBy(buyer), await spentBy(latecomer)]).to.deep.equal([PRICE, 0n])
    })

    it('is never given for a payment that its payer cancelled, though its nonce is spent', async () => {
      const { account } = await node.fundedWallet()
      const buyer = stockBuyer(shop.url, account)
      const payment = await buyer.sign()
      proxy.fault = on('eth_sendRawTransaction', () => refusal(-32000, 'txpool is full'))
      await buyer.send(payment)
      proxy.fault = undefined

      const { nonce } = payment.payload.authorization
      const { v, r, s } = parseSignature(
        await account.signTypedData({
          domain: { name: 'USDC', version: '2', chainId: 84532, verifyingContract: USDC },
          types: {
            CancelAuthorization: [
              { name: 'authorizer', type: 'address' },
              { name: 'nonce', type: 'bytes32' },
            ],
          },
          primaryType: 'CancelAuthorization',
          message: { authorizer: account.address, nonce },
        }),
      )
      const args = [account.address, nonce, Number(v), r, s] as const
      await writeContract(usdc.client, {
        account,
        chain: null,
        address: USDC,
        abi,
        functionName: 'cancelAuthorization',
        args,
      })
      expect((await buyer.again(payment)).code).to.equal('payment_void')
    })
  })

  describe('fetching again', () => {
    it('gives the answer to a buyer whose connection dropped while the payment settled', async () => {
      const buyer = stockBuyer(shop.url)
      const payment = await buyer.sign()
      const connection = new AbortController()
      proxy.fault = on('eth_sendRawTransaction', (call, forward) => {
        connection.abort()
        return forward(call)
      })
      const headers = buyer.client.encodePaymentSignatureHeader(payment)
      const request = {
        method: 'POST',
        headers,
        body: JSON.stringify({ query: QUESTION }),
        signal: connection.signal,
      }
      expect(await fetch(`${shop.url}/search`, request).catch(({ name }) => name)).to.equal('AbortError')

      expect((await buyer.again(payment)).json.answers[0].text).to.include('Postgres')
      expect(await spentBy(buyer)).to.equal(PRICE)
      const { entries } = await audit(project.owner, { reader: buyer.address })
      expect(entries.map(({ payment }) => payment.endsWith('fetched again'))).to.have.members([true, false])
    })

    it('needs a signature that is fresh, unused and from the payer, for the same question', async () => {
      const { buyer, payment } = await paidBuyer()
      const request = await buyer.signAgain(payment)
      expect((await post(`${shop.url}/search/again`, request)).status).to.equal(200)
      expect((await post(`${shop.url}/search/again`, request)).status).to.equal(401)
      expect((await post(`${shop.url}/search/again`, { ...request, nonce: 1 })).status).to.equal(400)
      expect((await buyer.again(payment, { signer: newAccount() })).status).to.equal(401)
      expect((await buyer.again(payment, { issuedAt: Date.now() + 6 * MINUTE })).status).to.equal(401)
      expect((await buyer.again(payment, { query: 'how many requests?' })).code).to.equal('unknown_sale')
      expect((await stockBuyer(shop.url).again(payment)).code).to.equal('unknown_sale')
    })

    it('works after a restart, for the folders that are both paid for and still on offer', async () => {
      const query = 'zanzibar invoices'
      const outside = await paidBuyer(query)
      const inside = await paidBuyer()
      const wider = await open({ folders: ['.'], price: '1' })
      expect((await outside.buyer.again(outside.payment, { query }, wider.url)).json.status).to.equal(
        'nothing',
      )
      expect((await inside.buyer.again(inside.payment, {}, wider.url)).json.status).to.equal('answered')
      const elsewhere = await open({ folders: ['src'] })
      expect((await inside.buyer.again(inside.payment, {}, elsewhere.url)).json.status).to.equal('not_shared')
    })

    it('goes through the gate as it is then', async () => {
      const query = 'requests a minute'
      const { buyer, payment, sold } = await paidBuyer(query)
      expect(sold.json.status).to.equal('answered')
      await addPrivate(project.owner, { path: 'docs/api' })
      expect((await buyer.again(payment, { query })).json.status).to.equal('nothing')
    })

    it('ends after a day', async () => {
      const { buyer, payment } = await paidBuyer()
      project.machine.advance(DAY + MINUTE)
      const late = await buyer.again(payment, { issuedAt: project.machine.now() })
      project.machine.advance(-DAY - MINUTE)
      expect(late.code).to.equal('unknown_sale')
    })

    it('keeps no text that would outlive a purge', async () => {
      project.repo.commit('Explain the pelican schedule', { 'docs/cron.md': 'Nightly.\n' })
      const { sold } = await paidBuyer('Explain the pelican schedule')
      await purge(project.owner, { id: sold.json.answers[0].id })
      const home = knosHome(project.machine)
      const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) =>
        entry.isFile(),
      )
      const holding = files.filter(({ parentPath, name }) =>
        readFileSync(join(parentPath, name), 'latin1').includes('pelican'),
      )
      expect(holding.map(({ name }) => name)).to.deep.equal([])
    })
  })

  it('answers a buyer whose host adds arguments, from the offered folders alone', async () => {
    const buyer = stockBuyer(shop.url)
    const header = buyer.client.encodePaymentSignatureHeader(await buyer.sign())
    const added = { limit: '5', on_behalf_of: '', from: '', wait_for_previous: true }
    const { json } = await post(`${shop.url}/search`, { query: 'jobs Postgres zanzibar', ...added }, header)
    expect(json.answers.flatMap(({ paths }) => paths)).to.deep.equal(['docs/queue.md'])
  })

  describe('through a facilitator', () => {
    let facilitator: Awaited<ReturnType<typeof startLoopbackServer>>
    let settled: (outcome: object) => unknown
    let beforeSettling: (() => Promise<unknown>) | undefined
    let elsewhere: typeof shop

    before(async () => {
      const chain = await openChain(onNode(), { name: 'base-sepolia', rpcUrls: [node.url] })
      const real = ownFacilitator(chain, (await node.fundedWallet()).account)
      facilitator = await startLoopbackServer(async ({ url }, body) => {
        if (url === '/supported') return { body: await real.getSupported() }
        if (url === '/idle/supported') return { body: { kinds: [], extensions: [], signers: {} } }
        const { paymentPayload, paymentRequirements } = JSON.parse(body)
        if (url === '/settle') {
          await beforeSettling?.()
          return settled(await real.settle(paymentPayload, paymentRequirements))
        }
        const verdict = await real.verify(paymentPayload, paymentRequirements)
        return { status: verdict.isValid ? 200 : 400, body: verdict }
      })
      elsewhere = await open(
        { facilitator: facilitator.url, payTo: randomAddress() },
        scratchProject(SHOP_FILES, onNode()),
      )
      cleanups.push(facilitator.stop, chain.close)
    })

    for (const [how, outcome] of [
      ['with no wallet of its own', (body) => ({ body })],
      ['even when its reply is lost, by finding the transfer on the chain', () => 'hang up'],
    ] as const)
      it(`sells ${how}`, async () => {
        settled = outcome
        const buyer = stockBuyer(elsewhere.url)
        const before = await usdc.balanceOf(elsewhere.payTo)
        expect((await buyer.send(await buyer.sign())).json.status).to.equal('answered')
        expect(await usdc.balanceOf(elsewhere.payTo)).to.equal(before + PRICE)
        expect(elsewhere.settler).to.equal(null)
      })

    describe('whose reply is lost', () => {
      const rangeOf = ({ params }) => ({ from: Number(params[0].fromBlock), to: Number(params[0].toBlock) })
      /** Buys with `gap` blocks before the settlement and as many after it, then plays the fault. */
      async function buyThrough(fault: Fault, gap = 60) {
        const mine = () => node.rpc('hardhat_mine', toHex(gap), '0x0')
        beforeSettling = mine
        settled = async () => {
          await mine()
          proxy.fault = fault
          return 'hang up'
        }
        const buyer = stockBuyer(elsewhere.url)
        const payment = await buyer.sign()
        const sold = await buyer.send(payment)
        expect(await spentBy(buyer)).to.equal(PRICE)
        return { buyer, payment, sold }
      }
      afterEach(() => {
        beforeSettling = undefined
      })

      for (const [most, tooWide] of [
        [10, refusal(-32600, 'You can make eth_getLogs requests with up to a 10 block range.', 400)],
        [5, refusal(-32614, 'eth_getLogs is limited to a 5 range', 413)],
        [50, refusal(-32005, 'block range is too wide')],
        [2, refusal(-32000, 'no')],
      ] as const)
        it(`finds the payment on a node that gives ${most} blocks of logs at a time`, async () => {
          const { sold } = await buyThrough(
            on('eth_getLogs', (call, forward) =>
              rangeOf(call).to - rangeOf(call).from >= most ? tooWide : forward(call),
            ),
          )
          expect(sold.json.status).to.equal('answered')
        })

      const pastHead = refusal(-32602, 'block range extends beyond current head block')
      it('finds it on a node that stays behind the one that showed it spent', async () => {
        const { sold } = await buyThrough(
          on('eth_getLogs', async (call, forward) => {
            const head = Number(await node.rpc('eth_blockNumber')) - 60
            return rangeOf(call).to > head ? pastHead : forward(call)
          }),
        )
        expect(sold.json.status).to.equal('answered')
      })

      for (const [what, method, answer, times] of [
        ['refuses its block', 'eth_getLogs', pastHead, 2],
        ['has no logs of it', 'eth_getLogs', result([]), 1],
        ['has no receipt of it', 'eth_getTransactionReceipt', result(null), 1],
      ] as const)
        it(`waits for a node that at first ${what}`, async () => {
          const { sold } = await buyThrough(
            on(method, () => answer, times),
            1,
          )
          expect(sold.json.status).to.equal('answered')
        })

      it("tells the seller the words of a node that never gives logs, and keeps the buyer's claim", async () => {
        const { buyer, payment, sold } = await buyThrough(
          on('eth_getLogs', () => refusal(-32601, 'eth_getLogs is disabled')),
        )
        expect(sold.status).to.equal(503)
        expect(notices.at(-1)).to.include('eth_getLogs is disabled')
        proxy.fault = undefined
        expect((await buyer.again(payment)).json.status).to.equal('answered')
      })
    })

    it("does not call a payment void because the node's logs are behind", async () => {
      settled = () => 'hang up'
      proxy.fault = on('eth_getLogs', () => result([]))
      const buyer = stockBuyer(elsewhere.url)
      const payment = await buyer.sign()
      const refused = await buyer.send(payment)
      expect(await spentBy(buyer)).to.equal(PRICE)
      expect([refused.status, refused.code]).to.deep.equal([503, 'payment_unsettled'])
      expect((await buyer.again(payment)).code).to.equal('payment_unsettled')

      proxy.fault = undefined
      expect((await buyer.again(payment)).json.status).to.equal('answered')
      expect(await spentBy(buyer)).to.equal(PRICE)
    })

    it('passes on its refusal', async () => {
      const buyer = stockBuyer(elsewhere.url)
      const refused = await buyer.send(await buyer.sign({ extra: { name: 'Other', version: '2' } }))
      expect([refused.status, refused.code]).to.deep.equal([402, 'payment_invalid'])
    })

    it('does not start with one that is not there, does not settle here, or is not a URL', async () => {
      for (const url of [
        `${facilitator.url}/missing`,
        `${facilitator.url}/idle`,
        `${facilitator.url}?key=1`,
        'nonsense',
      ])
        await failsWith('bad_facilitator', open({ facilitator: url }))
      await failsWith('bad_facilitator', open({ facilitator: facilitator.url, network: 'local' }))
    })
  })

  describe('starting', () => {
    it('names the settlement wallet when that cannot pay a fee', async () => {
      const fresh = scratchProject(SHOP_FILES, onNode())
      const { message } = await failsWith('unfunded', open({}, fresh))
      expect(message).to.include(ensureWallet(fresh.machine, 'settlement').address)
    })

    it('uses the test token on a development node without USDC, and on no other', async () => {
      const noUsdc = (call, forward) =>
        call.method === 'eth_getCode' && call.params[0] === USDC ? result('0x') : forward(call)
      proxy.fault = noUsdc
      expect((await open()).token.address).to.equal(TEST_TOKEN.address)
      proxy.fault = (call, forward) =>
        call.method === 'web3_clientVersion' ? result('reth') : noUsdc(call, forward)
      await failsWith('no_usdc', open())
    })

    it('refuses an empty offer, a taken port and an agent', async () => {
      project.repo.write({ 'notes/idea.md': 'Not committed.\n' })
      await failsWith('nothing_to_sell', open({ folders: ['notes'] }))
      await failsWith('cannot_listen', open({ port: Number(new URL(shop.url).port) }))
      await failsWith('owner_only', sell(project.agent, { folders: ['docs'], port: 0 }))
    })

    it("keeps serve's guards on origin and rate", async () => {
      const { url } = await open({ rate: 2 })
      expect((await post(`${url}/search`, {}, { origin: 'http://localhost:1' })).status).to.equal(403)
      expect((await post(`${url}/other`, {})).status).to.equal(404)
      expect((await post(`${url}/search`, {})).status).to.equal(429)
    })
  })
})
