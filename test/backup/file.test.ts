import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import { remember } from '../../src'
import { backup } from '../../src/actions/backup/backup'
import { restore } from '../../src/actions/backup/restore'
import { readArchive, type TarEntry, writeArchive } from '../../src/backup/archive'
import { isLeftOut, kindOf } from '../../src/backup/contents'
import { ensureWallet } from '../../src/chain/wallet/wallet'
import { keysHome, knosHome } from '../../src/machine'
import { Database } from '../../src/store/database'
import { failsWith } from '../support/rejection'
import { scratchDir } from '../support/scratch'
import { storeFiles } from '../support/store-files'
import { backUp, origin, PASSPHRASE, restoreOn, SEALING, useLaptops } from './world'

describe("a backup's file", () => {
  const laptop = useLaptops()
  const newFile = () => join(scratchDir('file'), 'backup')
  let old: ReturnType<typeof laptop>
  let file: string
  const entries: { name: string; path: string }[] = []

  before(async () => {
    old = laptop()
    const { owner } = old.clone(origin())
    await remember(owner, { fact: 'The ledger is in cents' })
    await remember(owner, { fact: 'I like medlars', personal: true })
    ensureWallet(old.machine)
    file = (await backUp(old.context)).file
    await readArchive(file, PASSPHRASE, async (name, content) => {
      const chunks: Uint8Array[] = []
      for await (const chunk of content) chunks.push(chunk)
      entries.push({ name, path: written(Buffer.concat(chunks)) })
    })
  })

  function written(bytes: Uint8Array) {
    const path = newFile()
    writeFileSync(path, bytes)
    return path
  }

  async function packed(...some: TarEntry[]) {
    const path = newFile()
    await writeArchive(
      path,
      SEALING,
      (async function* () {
        yield* some
      })(),
    )
    return path
  }

  async function expectRefused(code: string, path: string, passphrase?: string) {
    const { context, machine } = laptop()
    await failsWith(code, restoreOn(context, path, passphrase))
    expect(storeFiles(machine)).to.eql([join(knosHome(machine), 'locks/staging')])
    expect(readdirSync(machine.home)).to.eql(['.knos'])
  }

  it('is owner-only, alone in its folder, and begins with its version', () => {
    expect(statSync(file).mode & 0o777).to.equal(0o600)
    expect(readdirSync(dirname(file))).to.eql(['knos.age'])
    expect(entries.map(({ name }) => name.replace(/-\w{16}/, ''))).to.eql([
      'manifest.json',
      'keys.json',
      'personal.db',
      'shop/memory.db',
      'shop/access.db',
      'sharing.db',
    ])
    expect(JSON.parse(readFileSync(entries[0].path, 'utf8'))).to.include({ format: 1 })
  })

  it('is never written over another, or without a passphrase', async () => {
    await failsWith('bad_file', backup(old.context, { file }))
    await failsWith('no_passphrase', backup(old.context, { file: newFile() }))
    await failsWith('no_passphrase', restore(old.context, { file, askPassphrase: async () => '' }))
    await failsWith('bad_file', restore(old.context, { file: newFile() }))
    await failsWith('bad_backup', restore(old.context, { file: written(Buffer.from('Some notes')) }))
  })

  it('is not left behind by a backup that fails', async () => {
    const path = newFile()
    const gone = { name: 'personal.db', path: newFile() }
    const failure = await writeArchive(
      path,
      SEALING,
      (async function* () {
        yield* [entries[0], gone]
      })(),
    ).catch((error) => error)
    expect([failure.code, readdirSync(dirname(path))]).to.eql(['ENOENT', []])
  })

  it('restores when it is packed again as it was', async () => {
    const { context, machine } = laptop()
    expect(await restoreOn(context, await packed(...entries))).to.include({ personalFacts: 1 })
    expect(existsSync(keysHome(machine))).to.equal(true)
    for (const path of storeFiles(machine).filter((each) => each.endsWith('.db'))) {
      const database = new Database(path)
      expect([database.value('PRAGMA journal_mode'), statSync(path).mode & 0o777], path).to.eql([
        'wal',
        0o600,
      ])
      database.close()
    }
  })

  it('changes nothing with a wrong passphrase', () =>
    expectRefused('wrong_passphrase', file, 'battery staple'))

  it('changes nothing if it is cut, altered or added to', async () => {
    const noise = { name: 'market.db', path: written(randomBytes(200_000)) }
    for (const bytes of [file, await packed(...entries, noise)].map((path) => readFileSync(path))) {
      const flipped = (at: number) => bytes.map((byte, index) => (index === at ? byte ^ 1 : byte))
      const last = bytes.length - 1
      for (const broken of [
        bytes.subarray(0, 40),
        bytes.subarray(0, last >> 1),
        bytes.subarray(0, last),
        flipped(last >> 1),
        flipped(last),
        Buffer.concat([bytes, Buffer.from('x')]),
      ])
        await expectRefused('bad_backup', written(broken))
    }
  })

  it('changes nothing if an entry leads out of the folder, is unknown, comes twice or is no database', async () => {
    const outside = join(scratchDir('outside'), 'personal.db')
    for (const name of [
      '../../personal.db',
      outside,
      '..\\personal.db',
      'hub/../teams.db',
      'knos.sh',
      'personal.db',
      'market.db',
    ])
      await expectRefused('bad_backup', await packed(...entries, { name, text: 'x'.repeat(2000) }))
    expect(existsSync(outside)).to.equal(false)
    const keys = JSON.stringify({ wallets: { '../wallet': `0x${'1'.repeat(64)}` } })
    await expectRefused('bad_backup', await packed(entries[0], { name: 'keys.json', text: keys }))
    await expectRefused('bad_backup', await packed(...entries.slice(1)))
    await expectRefused(
      'bad_backup',
      await packed(...entries.filter(({ name }) => !name.endsWith('access.db'))),
    )
  })

  it('changes nothing if it, or any database in it, is from a newer knos', async () => {
    await expectRefused(
      'backup_too_new',
      await packed({ name: 'manifest.json', text: '{"format":2}' }, ...entries.slice(1)),
    )
    for (const entry of entries.filter(({ name }) => name.endsWith('.db'))) {
      const path = written(readFileSync(entry.path))
      const database = new Database(path)
      database.exec('PRAGMA user_version = 99')
      database.close()
      await expectRefused(
        'backup_too_new',
        await packed(...entries.map((each) => (each === entry ? { ...each, path } : each))),
      )
    }
  })
})

describe('what knos keeps', () => {
  const SOURCE = join(__dirname, '../../src')
  /** The folders that a name in the source may be in. */
  const PLACES = ['', `shop-${'0'.repeat(16)}/`, `hub/local-0x${'0'.repeat(40)}/`]
  /** Where a name is worked out, or is that of a folder, and an example of what it stands for. */
  const WORKED_OUT: Record<string, string> = {
    'hub/hub.ts': `${PLACES[2]}slices/${'0'.repeat(32)}.db`,
    'project/workspaces.ts': 'workspaces/shop.db',
    'project/links.ts': `${PLACES[1]}memory.db`,
  }

  function unlisted(file: string, code: string) {
    const inHome = [...code.matchAll(/join\(knosHome\(\w*\.?machine\),\s*(?:'([^']+)')?/g)].map(
      ([, name]) => name,
    )
    const databases = [...code.matchAll(/['`]([\w-]+\.db)['`]/g)].map(([, name]) => name)
    const isListed = (path: string | undefined) => path !== undefined && (kindOf(path) || isLeftOut(path))
    return [
      ...inHome.filter(
        (name) =>
          !isListed(name) && !(isListed(WORKED_OUT[file]) && (!name || WORKED_OUT[file].startsWith(name))),
      ),
      // A host's databases are its own, and the demo's are scratch.
      ...databases.filter(
        (name) => !/^(hosts|demo)\//.test(file) && !PLACES.some((place) => isListed(place + name)),
      ),
    ].map((name) => `${file}: ${name ?? 'a name that is worked out'}`)
  }

  const sources = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts') && !file.startsWith('backup/'))
    .map((file) => ({ file, code: readFileSync(join(SOURCE, file), 'utf8') }))

  it('is all either backed up or listed as left out, in src/backup/contents.ts', () => {
    const added =
      "join(knosHome(machine), 'plans.json'); join(folder, 'notes.db'); join(knosHome(machine), name)"
    expect(unlisted('new.ts', added)).to.have.length(3)
    expect(sources.flatMap(({ file, code }) => unlisted(file, code))).to.eql([])
  })

  it('has no keys but those that src/backup/keys.ts knows', () => {
    const users = sources.filter(({ code }) => code.includes('keysHome(')).map(({ file }) => file)
    expect(users).to.have.members(['machine.ts', 'chain/wallet/wallet.ts', 'market/acp/credentials.ts'])
  })
})
