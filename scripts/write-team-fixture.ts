import { join } from 'node:path'
import * as knos from '../src'
import { requireOwner } from '../src/access/admit'
import { writeBackup } from '../src/backup/write-backup'
import { serve } from '../src/server/serve'
import { cleanEnv } from '../test/support/scratch'
import { NOW, PASSPHRASE, STAGE, saveStage, setStage } from './fixture-stage'

const HOMES = ['lead', 'ann']
/** So that a test opens the backup at once. */
const WORK_FACTOR = 10

/** Writes a hub's home, a member's home and backup, their chain and their repo to `target`. */
export async function writeTeamFixture(target: string): Promise<void> {
  const repo = setStage(HOMES)
  repo.commit('Start the shop', {
    'src/billing.md': 'The ledger rounds half up.\n',
    'src/pay/salaries.md': 'The ledger lists salaries.\n',
    'docs/guide.md': 'The ledger is closed monthly.\n',
  })
  const contextOf = (name: string): knos.Context => {
    const env = cleanEnv(join(STAGE, name), {
      KNOS_PASSPHRASE: PASSPHRASE,
      KNOS_LOCAL_CHAIN: join(STAGE, 'chain.db'),
    })
    return knos.createContext({ cwd: name === 'ann' ? repo.root : STAGE, machine: { env, now: () => NOW } })
  }
  const [lead, ann] = [contextOf('lead'), contextOf('ann')]
  await knos.createTeam(lead, { name: 'acme', as: 'lead' })
  const hub = await serve(lead, { port: 0 })
  const manifest = await fill(lead, ann).finally(hub.close)
  for (const context of [lead, ann]) context.close()
  saveStage(target, { homes: HOMES, repo, manifest })
}

async function fill(lead: knos.Context, ann: knos.Context): Promise<object> {
  const { invites } = await knos.inviteToTeam(lead, { names: ['ann', 'bob'] })
  const [used = '', unused] = invites.map(({ code }) => code)
  await knos.teamPrivate(lead, { rule: 'src/pay' })
  await knos.instructions(lead, { scope: 'acme', text: 'Close the ledger before a release.' })

  await knos.joinTeam(ann, { code: used })
  await knos.addToWorkspace(ann, { name: 'mall' })
  await knos.remember(ann, { fact: 'Every repo counts in pennies', workspace: true })
  await knos.instructions(ann, { text: 'Answer briefly.' })
  await knos.remember(ann, { fact: 'The ledger lives in Postgres', kind: 'decision', paths: ['src'] })
  await knos.share(ann, { folders: ['src'], reader: 'acme' })
  const { answers } = await knos.ask(lead, { question: 'ledger', from: 'acme', limit: 50 })

  requireOwner(ann, 'back up')
  const file = join(STAGE, 'ann.age')
  await writeBackup(ann, { file, passphrase: PASSPHRASE, keys: true, workFactor: WORK_FACTOR })
  return {
    now: NOW,
    passphrase: PASSPHRASE,
    code: unused,
    answers: answers.map(({ id, text }) => ({ id, text })),
  }
}
