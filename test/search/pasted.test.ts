import { expect } from 'chai'
import fc from 'fast-check'
import { ask, route } from '../../src'
import { condense, readPaste } from '../../src/search/pasted/read-paste'
import { scratchProject } from '../support/project'
import { messyText, seeded } from '../support/property'

/** A paste, its message, and its innermost frame. */
const TRACES: Record<string, [string, string, string]> = {
  Node: [
    'TypeError: cart is empty\n    at Cart.total (/srv/app/lib/cart.js:12:5)\n    at node:internal/timers:3:1',
    'TypeError: cart is empty',
    '/srv/app/lib/cart.js:12 total',
  ],
  'Node on Windows, in colour': [
    '\x1b[31mError: cart is empty\x1b[0m\r\n    at async total (C:\\app\\lib\\cart.js:12:5)',
    'Error: cart is empty',
    '/app/lib/cart.js:12 total',
  ],
  Python: [
    'Traceback (most recent call last):\n  File "/app/main.py", line 3, in <module>\n    run()\n  File "/app/shop/cart.py", line 12, in total\n    check()\nshop.errors.CartError: cart is empty',
    'CartError: cart is empty',
    '/app/shop/cart.py:12 total',
  ],
  Java: [
    'Exception in thread "main" java.lang.IllegalStateException: cart is empty\n\tat com.shop.Cart.total(Cart.java:12)\n\t... 9 more',
    'IllegalStateException: cart is empty',
    'com/shop/Cart.java:12 total',
  ],
  Go: [
    'panic: cart is empty\n\ngoroutine 1 [running]:\nshop/cart.(*Cart).Total(0xc000010000)\n\t/build/cart/cart.go:12 +0x1d',
    'panic: cart is empty',
    '/build/cart/cart.go:12 Total',
  ],
  Rust: [
    "thread 'main' panicked at src/cart.rs:12:5:\ncart is empty",
    'cart is empty',
    'src/cart.rs:12 undefined',
  ],
  Ruby: [
    "/app/lib/cart.rb:12:in `total': cart is empty (RuntimeError)\n\tfrom main.rb:3:in `<main>'",
    'cart is empty (RuntimeError)',
    '/app/lib/cart.rb:12 total',
  ],
  'C#': [
    'System.Exception: cart is empty\n   at Shop.Cart.Total() in /src/Cart.cs:line 12',
    'System.Exception: cart is empty',
    '/src/Cart.cs:12 Total',
  ],
  PHP: [
    'PHP Fatal error:  cart is empty in /var/www/Cart.php on line 12',
    'PHP Fatal error: cart is empty in',
    '/var/www/Cart.php:12 undefined',
  ],
  'a C compiler': [
    'src/cart.c:12:5: error: cart is empty',
    'error: cart is empty',
    'src/cart.c:12 undefined',
  ],
  'a log in JSON': [
    '{"level":"error","time":"2026-03-01T10:00:00Z","stack":"Error: cart is empty\\n    at total (/app/cart.js:12:5)"}',
    'Error: cart is empty',
    '/app/cart.js:12 total',
  ],
}

describe('reading a paste', () => {
  for (const [language, [text, message, frame]] of Object.entries(TRACES))
    it(`takes the message and the frames from ${language}, also when it is condensed`, () => {
      for (const paste of [readPaste(text), readPaste(condense(text, 4000) ?? '')]) {
        const [first] = paste?.frames ?? []
        expect([paste?.messages[0], `${first.path}:${first.line} ${first.function}`]).to.eql([message, frame])
      }
    })

  it("leaves a person's own lines alone", () => {
    expect(readPaste('Why is the error page blank?\nIt fails only on Mondays.')).to.equal(undefined)
  })

  it('takes any text', () => {
    const property = fc.property(
      messyText,
      (text) => (condense(`Error: x\n${text}`, 600)?.length ?? 0) <= 600,
    )
    fc.assert(property, seeded(100))
  })
})

describe('a pasted error', () => {
  const CART = [
    'function total(cart) {',
    '  return check(cart)',
    '}',
    ...Array.from({ length: 80 }, (_, at) => `// filler ${at}`),
    'function check(cart) {',
    "  throw new Error('no price is known for item ' + cart.sku + ' in this currency')",
    '}',
  ].join('\n')
  const MESSAGE = 'Error: no price is known for item zqx81 in this currency'
  let owner: ReturnType<typeof scratchProject>['owner']
  const refs = async (question: string) =>
    (await ask(owner, { question })).answers.map(({ source }) => source.ref)
  beforeEach(() => {
    owner = scratchProject({
      'lib/cart.js': CART,
      'lib/tax.js': 'function levy() {\n  return 1\n}\n',
      'index.js': 'function start() {}\n',
      'test/cart.js': "assert.throws(check, 'no price is known for item')\n",
    }).owner
  })

  it('finds where its message is raised, then its frames, and ignores those of other packages', async () => {
    const trace = `${MESSAGE}\n    at levy (/srv/x/lib/tax.js:2:3)\n    at next (/srv/x/node_modules/router/index.js:1:1)`
    const { answers } = await ask(owner, { question: trace })
    expect(answers[0].text).to.contain('throw new Error')
    expect(answers.map(({ paths }) => paths[0]))
      .to.include('lib/tax.js')
      .and.not.include('index.js')
  })

  it('finds a function whose line has moved, or whose file was built elsewhere', async () => {
    for (const place of ['/srv/node_modules/shop/lib/tax.js:395:11', '/srv/dist/tax.cjs:7:1'])
      expect(await refs(`RangeError: quokka overflow\n    at Object.levy (${place})`)).to.eql([
        'lib/tax.js:1',
      ])
  })

  it('is found in a log of any length, for a search and a route', async () => {
    const noise = Array.from(
      { length: 400 },
      (_, at) => `2026-03-01T10:00:00Z INFO served request ${at}`,
    ).join('\n')
    const log = `${noise}\n2026-03-01T10:00:01Z ERROR [shop] ${MESSAGE}\n    at levy (/x/lib/tax.js:2:3)\n${noise}`
    expect((await refs(log))[0]).to.match(/^lib\/cart\.js:/)
    expect((await route(owner, { goal: log })).files?.slice(0, 2).map(({ path }) => path)).to.eql([
      'lib/tax.js',
      'lib/cart.js',
    ])
  })

  it('gets nothing if it is from elsewhere', async () => {
    expect(
      await refs(
        'KafkaError: broker has no known leader\n    at poll (/srv/node_modules/kafkajs/index.js:1:1)',
      ),
    ).to.eql([])
  })
})
