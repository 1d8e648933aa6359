import { createHash } from 'node:crypto'
import { wordlist } from '@scure/bip39/wordlists/english'
import { expect } from 'chai'
import fc from 'fast-check'
import { findCredentials } from '../../src/secrets/find-credentials'
import { findSecretValues } from '../../src/secrets/secret-values'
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

const phrase = ['purple', 'otter', 'canyon'].join('-')
const login = Buffer.from(`ann:${weak}`).toString('base64')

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
    ['curl -u admin:§ localhost', plain, 'password'],
    ['curl -sS \\\n  --user "admin:§" localhost', chosen, 'password'],
    ['aws configure set aws_secret_access_key §', `${random(20)}/${random(19, 'b')}`, 'assigned-secret'],
    ['sshpass -p § ssh -p 2222 box', plain, 'password'],
    ['mysql -h mysql -p§ shop', weak, 'password'],
    ['redis-cli -a § ping', plain, 'password'],
    ["echo '§' | sudo -S true", plain, 'password'],
    ['User Id=sa;Pwd=§;', plain, 'password'],
    ['UID=sa;PWD=§;Encrypt=yes', plain, 'password'],
    ['app:§@tcp(db)/shop', plain, 'url-password'],
    ["CREATE USER ann IDENTIFIED BY '§';", plain, 'password'],
    ["ALTER ROLE ann PASSWORD '§';", plain, 'password'],
    ["INSERT INTO users (name, password, at) VALUES ('a, b', '§', now())", weak, 'password'],
    ['Cookie: theme=dark; session=§; lang=en', random(32), 'session-cookie'],
    ['{"auth": "§"}', login, 'api-token'],
    ['Authorization: SSWS §', random(40), 'api-token'],
    ['- name: DB_PASSWORD\n  value: §', weak, 'password'],
    ["client.login('ann', '§')", weak, 'password'],
    ['| Host | Password |\n|---|---|\n| db | none |\n| web | `§` |', weak, 'password'],
    ['| Host | db |\n| Password | § |', phrase, 'password'],
    ['user,password\nann,§', weak, 'password'],
    ['user\ttoken\nann\t§', random(24), 'assigned-secret'],
    ['§', `GOCSPX-${random(28)}`, 'api-token'],
    ['Use §.', `sb_secret_${random(31)}`, 'api-token'],
    ['§', `123456789:AA${random(33)}`, 'api-token'],
    ['https://a.blob.core.windows.net/b?sp=r&sig=§&se=2027', `${random(43)}%3D`, 'url-token'],
    ['https://discord.com/api/webhooks/123456789012345678/§', random(68), 'url-token'],
    ['the admin password is §', phrase, 'password'],
    ['The password for the old router is §.', plain, 'password'],
    ['Sign in with password § please', weak, 'password'],
    ['Use § as the root password', weak, 'password'],
    ['数据库密码：§', plain, 'password'],
    ['密码是§，别提交', chosen, 'password'],
    ['パスワードは§です', weak, 'password'],
    ['Пароль от сервера: §', weak, 'password'],
    ['Das Passwort der Datenbank lautet §.', phrase, 'password'],
    ['密钥：§', random(32), 'assigned-secret'],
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
      'docker run -u 1000:1000 -p 8080:80 web; mysql -p shop; curl -u "$USER:$PASS" localhost',
      'A job is identified by queue-name-and-id. The password is too-short, or the password is incorrect.',
      'The password field is broken on iOS17. The tests pass with Node20.',
      `Cookie: theme=dark; _ga=${random(24)}\nIdempotency-Key: ${random(32)}`,
      '| Column | Type |\n|---|---|\n| password | varchar(64) |\n| token | string |',
      'sk_X509_INFO_pop_free_all(re_compile_pattern_buffer2)',
      `https://shop.test/?page_token=${random(32)}&v=${random(20)}`,
      '密码必须加密。Das Passwort ist abgelaufen. PWD=/home/ann/shop2',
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
      'curl -u ',
      'docker login ',
      'cookie: ',
      '|password',
      'password|\n',
      '密码',
      'echo ',
      'insert into a (pwd) values (',
      're_1',
      '?sig=',
      ' ',
    ]
    for (const piece of [...pieces, armour('BEGIN', '')]) {
      const text = piece.repeat(100_000 / piece.length)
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

describe('findSecretValues', () => {
  it('gives each secret among the variables that `env` prints, and nothing else', async () => {
    const token = `ghp_${random(36)}`
    const output = [
      'PWD=/home/ann/shop2',
      'NODE_ENV=production',
      `GIT_COMMIT=${hex(40)}`,
      `NEXT_PUBLIC_MAPS=${random(32, 'b')}`,
      'POSTGRES_PASSWORD=postgres',
      'SMTP_PASSWORD=development',
      `GH_TOKEN=${token}`,
      `GITHUB_TOKEN=${token}`,
      `DB_PW=${weak}`,
      `MAILER=${random(32, 'c')}`,
    ]
    expect(await findSecretValues(output.join('\n'))).to.have.members([token, weak, random(32, 'c')])
  })

  it('reads a .env file through quotes, comments, line numbers and Windows line ends', async () => {
    const output = `     1→export ADMIN_PASSWORD="${plain} ${weak}" # old\r\n     2\tJWT_SECRET='${phrase}'\r\n`
    expect(await findSecretValues(output)).to.have.members([`${plain} ${weak}`, phrase])
  })

  it("gives a URL's password as it is written and as it is typed", async () => {
    expect(await findSecretValues(`DATABASE_URL=postgres://app:${plain}%401@db/shop`)).to.have.members([
      `${plain}%401`,
      `${plain}@1`,
    ])
  })
})
