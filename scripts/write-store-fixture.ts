import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import * as knos from '../src'
import { openMarket } from '../src/market/database'
import { savePeer } from '../src/sharing/machine-database'
import { repoAt } from '../test/support/repo'
import { cleanEnv } from '../test/support/scratch'
import { writeClaudeSession } from '../test/support/sessions'

/** A store records where its repo was, so it is written at a path that says nothing about any machine. */
const STAGE = '/tmp/knos-fixture'
const NOW = Date.parse('2026-03-02T12:00:00Z')
const PASSPHRASE = 'only a fixture'
const READER = '0x70997970C51812dc3A010C7d01b50e0d17dc79C8'
const FORMER_READER = '0x3C44CdDdB6a900fa2b585dd299e03d12FA4293BC'

/** Writes a small home with something of every kind in it, its repo, and what it answered, to `target`. */
export async function writeStoreFixture(target: string): Promise<void> {
  const [home, root] = [join(STAGE, 'home'), join(STAGE, 'shop')]
  rmSync(STAGE, { recursive: true, force: true })
  for (const folder of [home, root]) mkdirSync(folder, { recursive: true })
  const repo = repoAt(root)
  repo.git('init', '-q', '-b', 'main')
  repo.commit('Start the shop', {
    'src/billing.md': 'The ledger rounds half up.\n',
    'src/post.ts': 'export function postToLedger() {}\n',
    'docs/guide.md': 'The ledger is closed monthly.\n',
  })
  repo.commit('Add pay', { 'pay/salaries.md': 'The ledger lists salaries.\n' })
  repo.commit('Make the ledger append only', { 'src/append.md': 'Nothing is edited.\n' })
  repo.commit('Mention the zyxquokk')
  const beats = [{ person: 'The ledger needs an audit' }, { edit: join(root, 'src/post.ts') }]
  writeClaudeSession(home, { directory: root, beats })

  const env = cleanEnv(home, { KNOS_PASSPHRASE: PASSPHRASE })
  const context = knos.createContext({ cwd: root, machine: { env, now: () => NOW } })
  const manifest = await fill(context).finally(context.close)

  rmSync(target, { recursive: true, force: true })
  for (const folder of ['.knos', '.knos-keys'])
    cpSync(join(home, folder), join(target, 'home', folder), { recursive: true })
  rmSync(join(target, 'home/.knos/locks'), { recursive: true, force: true })
  repo.git('bundle', 'create', '-q', join(target, 'repo.bundle'), 'HEAD', 'main')
  cpSync(join(root, '.git/logs/HEAD'), join(target, 'reflog'))
  writeFileSync(join(target, 'manifest.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  rmSync(STAGE, { recursive: true })
  refuseLocalPaths(target)
}

async function fill(context: knos.Context): Promise<object> {
  await knos.addPrivate(context, { path: 'pay' })
  await knos.point(context)
  await knos.purge(context, { id: (await knos.ask(context, { question: 'zyxquokk' })).answers[0]?.id ?? '' })
  const backend = { key: 'backend', kind: 'decision', paths: ['src'] }
  await knos.remember(context, { ...backend, fact: 'The ledger lives in Redis' })
  await knos.remember(context, {
    ...backend,
    fact: 'The ledger lives in Postgres',
    evidence: ['src/post.ts'],
  })
  await knos.remember(context, { fact: 'I read a ledger from the bottom', personal: true })
  const forgotten = await knos.remember(context, { fact: 'Pelicans audit every ledger' })
  await knos.forget(context, forgotten)
  await knos.claim(context, { topic: 'queue migration' })

  const { owner } = await knos.share(context, { folders: ['src'], reader: READER, name: 'teammate' })
  await knos.share(context, { folders: ['docs'], reader: FORMER_READER })
  await knos.unshare(context, { folders: ['docs'], reader: FORMER_READER })
  for (const onBehalfOf of [READER, FORMER_READER])
    await knos.ask(context, { question: 'ledger', onBehalfOf })
  savePeer(context.machine, {
    owner: READER,
    name: 'peer',
    url: 'http://127.0.0.1:1',
    folders: [],
    networks: [],
  })
  openMarket(context.machine).close()

  const { answers } = await knos.ask(context, { question: 'ledger', limit: 50 })
  return {
    now: NOW,
    passphrase: PASSPHRASE,
    owner,
    reader: READER,
    formerReader: FORMER_READER,
    forgotten: forgotten.id,
    answers: answers.map(({ id, text, source }) => ({ id, text, kind: source.kind, ref: source.ref })),
  }
}

function refuseLocalPaths(target: string): void {
  for (const file of readdirSync(target, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  )) {
    const bytes = readFileSync(join(file.parentPath, file.name))
    const found = [process.cwd(), `${homedir()}/`, process.execPath].find((path) => bytes.includes(path))
    if (found) throw new Error(`${file.name} holds ${found}, a path of this machine.`)
  }
}
