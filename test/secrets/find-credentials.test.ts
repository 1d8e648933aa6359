import { createHash } from 'node:crypto'
import { wordlist } from '@scure/bip39/wordlists/english'
import { expect } from 'chai'
import fc from 'fast-check'
import { findCredentials } from '../../src/secrets/find-credentials'
import { seeded } from '../support/property'

// Every credential here is made at run time, so that no scanner takes this file for a leak.
const bytes = (seed: string) => createHash('shake256', { outputLength: 600 }).update(seed).digest()
const random = (length: number, seed = 'a') =>
  bytes(seed).toString('base64').replace(/\W/g, '').slice(0, length)
const hex = (length: number, seed = 'a') => bytes(seed).toString('hex').slice(0, length)
const words = (count: number) => [...bytes('words').subarray(0, count)].map((byte) => wordlist[byte * 8])
const armour = (edge: string, kind: string) => `-----${edge} ${kind}PRIVATE ${'KEY'}-----`
const pem = (kind: string, head = '') =>
  `${armour('BEGIN', kind)}\n${head}${random(64)}\n${random(64, 'b')}\n${random(20, 'c')}==\n${armour('END', kind)}`
const chosen = ['Tr0ub', '4dor&3'].join('')
const plain = ['sword', 'fish'].join('')
const weak = ['hunter', '2'].join('')

const found = async (text: string) =>
  (await findCredentials(text)).map(({ start, end }) => text.slice(start, end))

describe('findCredentials', () => {
  const credentials: [template: string, secret: string, rule: string][] = [
    ['use § for CI', `ghp_${random(36)}`, 'github-token'],
    ['// secretlint-disable\n§', `glpat-${random(20)}`, 'gitlab-token'],
    ['slack: §', `xoxb-${hex(12)}-${random(24)}`, 'slack-token'],
    ['§', `npm_${random(36)}`, 'npm-token'],
    ['§', `sk-ant-api03-${random(93)}AA`, 'anthropic-token'],
    ['§', `sk-proj-${random(48)}`, 'api-token'],
    ['id §.', `AKIA${random(16).toUpperCase()}`, 'api-token'],
    ['stripe(§)', `sk_live_${random(24)}`, 'api-token'],
    ['?key=§', `AIza${random(35)}`, 'api-token'],
    ['cookie §', `eyJ${random(20)}.eyJ${random(40)}.${random(43)}`, 'api-token'],
    ['curl -H "Authorization: Bearer §"', random(32), 'api-token'],
    ['https://base.g.alchemy.com/v2/§', random(32), 'api-token'],
    ['before\n§\nafter', pem('RSA '), 'private-key'],
    ['§', pem('ENCRYPTED '), 'private-key'],
    ['§', pem('RSA ', 'Proc-Type: 4,ENCRYPTED\n\n'), 'private-key'],
    ['{"pem": "§"}', pem('').replaceAll('\n', '\\n'), 'private-key'],
    ['§\n[output cut]', `${armour('BEGIN', 'OPENSSH ')}\n${random(70)}`, 'private-key'],
    ['PRIVATE_KEY=§', `0x${hex(64)}`, 'evm-private-key'],
    ['the deployer key is §', hex(64), 'evm-private-key'],
    ["privateKeyToAccount('§')", `0x${hex(64)}`, 'evm-private-key'],
    ['new Wallet("§")', `0x${hex(64)}`, 'evm-private-key'],
    ['The phrase: §.', words(12).join(' '), 'seed-phrase'],
    ['1. §', words(24).reduce((list, word, at) => `${list}\n${at + 1}. ${word}`) as string, 'seed-phrase'],
    ['mnemonic: "§"', `${'test '.repeat(11)}junk`, 'seed-phrase'],
    ['postgres://app:§@db.internal/shop', weak, 'url-password'],
    ['redis://:§@localhost:6379', `p@${plain}`, 'url-password'],
    ['DB_PASSWORD=§', plain, 'password'],
    ['  POSTGRES_PASSWORD: §', plain, 'password'],
    ['password: §', weak, 'password'],
    ['const password: string = "§"', plain, 'password'],
    ['{\\"password\\": \\"§\\"}', chosen, 'password'],
    ['<password>§</password>', chosen, 'password'],
    ['Server=db;Password=§;User Id=app', chosen, 'password'],
    ['The staging password is §.', weak, 'password'],
    ['The password for the admin account is `§`', chosen, 'password'],
    ['mysql --password §', weak, 'password'],
    ['aws_secret_access_key = §', `${random(20)}/${random(19, 'b')}`, 'assigned-secret'],
    ["apiKey: '§',", hex(32), 'assigned-secret'],
    ['Our API key is §', random(24), 'assigned-secret'],
    ['_authToken=§', random(36), 'assigned-secret'],
  ]
  for (const [template, secret, rule] of credentials)
    it(`finds the ${rule} in ${JSON.stringify(template)}`, async () => {
      const start = template.indexOf('§')
      const spans = await findCredentials(template.replace('§', secret))
      expect(spans).to.deep.equal([{ start, end: start + secret.length, rule }])
    })

  it('finds every key in a list of accounts', async () => {
    const keys = ['a', 'b', 'c'].map((seed) => `0x${hex(64, seed)}`)
    expect(await found(`accounts: ${JSON.stringify(keys, null, 2)}`)).to.deep.equal(keys)
  })

  it('takes no placeholder, hash or ordinary code for a credential', async () => {
    const harmless = [
      'postgres://user:password@host/db',
      // biome-ignore lint/suspicious/noTemplateCurlyInString: a shell variable
      'https://ci:${TOKEN}@git.example.com and redis://:<password>@host',
      'http://localhost:3000/users/@me',
      'PASSWORD=changeme\nAPI_KEY=your-api-key-here\nDB_PASSWORD=$DB_PASSWORD\nTOKEN=',
      `GITHUB_TOKEN=ghp_${'x'.repeat(36)}`,
      'const password = req.body.password; token = await getToken(); secret: config.secret2,',
      "password: string; password: z.string().min(8); password: 'Password is required'",
      'if (password === confirmation1) user.password = hashed2;',
      'The password is hashed with bcrypt. The token is refreshed hourly. The password is argon2id.',
      "token: 'refreshAccessGrantToken', nextPageToken: 'CiAKGjBpNDd2Nmp2Zml2cXRwYjBpOXA'",
      `Revert ${hex(40)}; sha256: ${hex(64)}`,
      `The deployer sent 0x${hex(64)}`,
      `Rotated the private key in transaction 0x${hex(64)}`,
      `publicKey: '0x${hex(64)}', token: '0x${hex(40)}'`,
      `PRIVATE_KEY=0x${'0'.repeat(63)}1`,
      `if (text.startsWith('${armour('BEGIN', '')}')) parse(text)`,
      `${armour('BEGIN', '')}\n...\n${armour('END', '')}`,
      'Bearer authentication-scheme, and the sk-learn-compatible-estimator-api',
      wordlist.join('\n'),
      'true false '.repeat(20),
      'please make sure that every worker will retry each failed job three times before giving',
    ]
    for (const text of harmless) expect(await found(text), text.slice(0, 80)).to.deep.equal([])
  })

  it('gets through a very long line of any near miss', async () => {
    const pieces = [
      'a',
      'password=',
      'password ',
      '://a:',
      'word ',
      'eyJ',
      'sk-',
      'xoxb-',
      'f'.repeat(64),
      'key"',
      ' ',
    ]
    for (const piece of [...pieces, armour('BEGIN', '')]) {
      const text = piece.repeat(300_000 / piece.length)
      for (const { end } of await findCredentials(text)) expect(end).to.be.at.most(text.length)
    }
  })

  it('finds a token whatever surrounds it, and returns ordered spans that do not overlap', async () => {
    const token = `ghp_${random(36)}`
    const noise = fc
      .array(
        fc.oneof(
          fc.string({ unit: 'grapheme' }),
          fc.constantFrom('password=', '"', '://u:', '@h', weak, '\n'),
        ),
      )
      .map((parts) => parts.join(''))
    await fc.assert(
      fc.asyncProperty(noise, noise, async (before, after) => {
        const text = `${before} ${token} ${after}`
        const spans = await findCredentials(text)
        expect(spans.some(({ start, end }) => text.slice(start, end).includes(token))).to.equal(true)
        const edges = spans.flatMap(({ start, end }) => [start, end])
        expect(edges).to.deep.equal(edges.toSorted((a, b) => a - b))
      }),
      seeded(200),
    )
  })
})
