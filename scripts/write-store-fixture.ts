import { join } from 'node:path'
import * as knos from '../src'
import { openMarket } from '../src/market/database'
import { withOauth } from '../src/remote/authenticators/oauth/database'
import { savePeer } from '../src/sharing/machine-database'

import { cleanEnv } from '../test/support/scratch'
import { writeClaudeSession } from '../test/support/sessions'
import { NOW, PASSPHRASE, STAGE, saveStage, setStage } from './fixture-stage'

const READER = '0x70997970C51812dc3A010C7d01b50e0d17dc79C8'
const FORMER_READER = '0x3C44CdDdB6a900fa2b585dd299e03d12FA4293BC'

/** Writes a small home with something of every kind in it, its repo, and what it answered, to `target`. */
export async function writeStoreFixture(target: string): Promise<void> {
  const repo = setStage(['home'])
  const [home, root] = [join(STAGE, 'home'), repo.root]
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
  saveStage(target, { homes: ['home'], repo, manifest })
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
  withOauth(context.machine, () => {})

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
