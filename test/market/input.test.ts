import { expect } from 'chai'
import fc from 'fast-check'
import { KnosError } from '../../src/errors'
import { questionIn } from '../../src/market/acp/question'
import { narrowOffer } from '../../src/market/offer'
import { formatPrice, parsePrice } from '../../src/market/price'
import { chooseQuote } from '../../src/market/sign-payment'
import { TEST_TOKEN } from '../../src/market/token'
import { isWithin } from '../../src/repo/paths'
import { seeded } from '../support/property'
import { failsWith } from '../support/rejection'

const SEEDED = seeded(300)

describe('a price', () => {
  it('is read as people write it', () => {
    const typed = ['0.01', '.01', '$0.010', ' 0.01 USDC ', '1', '100', '0.000001']
    expect(typed.map(parsePrice)).to.deep.equal([
      10_000n,
      10_000n,
      10_000n,
      10_000n,
      1_000_000n,
      100_000_000n,
      1n,
    ])
  })

  it('is refused, never rounded or guessed', async () => {
    for (const typed of [
      '',
      '$',
      '0',
      '0.0',
      '-1',
      '0.0000001',
      '0.0100001',
      '1e3',
      '0,01',
      '1,000',
      '1000000',
      '0x10',
      '1 ETH',
    ])
      await failsWith('bad_price', () => parsePrice(typed))
  })

  it('survives being written and read', () => {
    const amounts = fc.oneof(
      fc.bigInt(1n, 10n ** 12n - 1n),
      fc.bigInt(1n, 9999n).map((whole) => whole * 10n ** 7n),
    )
    fc.assert(
      fc.property(amounts, (amount) => parsePrice(formatPrice(amount)) === amount),
      SEEDED,
    )
  })
})

describe("a seller's terms", () => {
  it('give a quote within the cap or a clear error, whatever they hold', () => {
    const terms = fc.record({
      scheme: fc.constant('exact'),
      network: fc.constantFrom('eip155:31337', 'eip155:1', 'solana:x'),
      asset: fc.constant(TEST_TOKEN.address),
      payTo: fc.constant(TEST_TOKEN.address),
      amount: fc.oneof(fc.bigInt(-5n, 200n).map(String), fc.jsonValue()),
      maxTimeoutSeconds: fc.integer(),
    })
    const required = fc.record({
      x402Version: fc.constant(2),
      accepts: fc.array(fc.oneof(terms, fc.jsonValue())),
    })
    const header = fc.oneof(
      fc.string(),
      required.map((each) => Buffer.from(JSON.stringify(each)).toString('base64')),
    )
    let quoted = 0
    fc.assert(
      fc.property(header, (text) => {
        try {
          const { amount, seconds } = chooseQuote(text, { network: 'local', max: 100n })
          quoted++
          return BigInt(amount) >= 0n && BigInt(amount) <= 100n && seconds <= 600
        } catch (error) {
          return error instanceof KnosError
        }
      }),
      SEEDED,
    )
    expect(quoted).to.be.above(0)
  })
})

describe('an offer narrowed to what was paid for', () => {
  it('covers exactly the paths that both cover', () => {
    const path = fc
      .array(fc.constantFrom('a', 'b', 'a-b'), { maxLength: 3 })
      .map((parts) => parts.join('/') || '.')
    const covers = (folders, file) => folders.some((folder) => isWithin(file, folder))
    fc.assert(
      fc.property(fc.array(path), fc.array(path), path, (now, then, file) => {
        const { folders } = narrowOffer({ folders: now, branch: 'main', price: 1n }, then)
        return covers(folders, file) === (covers(now, file) && covers(then, file))
      }),
      SEEDED,
    )
  })
})

describe("an ACP job's requirement", () => {
  it('gives its question in any of the three forms', () => {
    const question = fc.string({ unit: 'grapheme' }).map((text) => `why ${text}?`)
    fc.assert(
      fc.property(question, (asked) =>
        [asked, JSON.stringify({ query: asked }), JSON.stringify({ question: asked })].every(
          (form) => questionIn(form) === asked,
        ),
      ),
      SEEDED,
    )
    expect(questionIn('"retry" means what?')).to.equal('"retry" means what?')
  })

  it('has none when it is empty, too long or about something else', () => {
    for (const text of ['', ' ', '{}', '[]', '{"query": 1}', 'x'.repeat(4001)])
      expect(questionIn(text)).to.equal(undefined)
  })
})
