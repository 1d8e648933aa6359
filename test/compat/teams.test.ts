import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import * as knos from '../../src'
import { type Serving, serve } from '../../src/server/serve'
import { asAgent, textsOf } from '../support/project'
import { scratchDir, scratchMachine } from '../support/scratch'
import { cloneOf, FIXTURES, manifestOf } from './fixture'

for (const fixture of readdirSync(FIXTURES).filter((name) => name.startsWith('team-')))
  describe(`a team that was stored as ${fixture}`, () => {
    const written = manifestOf(fixture)
    const chain = join(scratchDir('chain'), 'chain.db')
    const opened: knos.Context[] = []
    const machineOf = (name: string | undefined, cwd: string) => {
      const { home, env } = scratchMachine({
        KNOS_PASSPHRASE: written.passphrase,
        KNOS_FILE_PASSPHRASE: written.passphrase,
        KNOS_LOCAL_CHAIN: chain,
      })
      if (name) cpSync(join(FIXTURES, fixture, name), home, { recursive: true })
      opened.push(knos.createContext({ cwd, machine: { env, now: () => written.now + 60_000 } }))
      return opened.at(-1)
    }
    const fromTeam = async (context: knos.Context) =>
      (await knos.ask(context, { question: 'ledger', from: 'acme', limit: 50 })).answers.map(
        ({ id, text }) => ({ id, text }),
      )
    let lead: knos.Context
    let hub: Serving

    before(async () => {
      cpSync(join(FIXTURES, fixture, 'chain.db'), chain)
      lead = machineOf('lead', scratchDir())
      hub = await serve(lead, { port: 0 })
    })
    after(async () => {
      await hub.close()
      for (const context of opened) context.close()
    })

    it('has its members, its trail, and a hub that gives the answers that it gave and no more', async () => {
      const { members, invites } = await knos.teamRoster(lead)
      expect([...members, ...invites].map(({ name }) => name)).to.eql(['lead', 'ann', 'bob'])
      const { entries } = await knos.teamAudit(lead, { team: 'acme' })
      expect(entries.at(-1)).to.include({ question: 'ledger' })
      expect((await knos.teamPrivate(lead)).rules).to.eql(['src/pay'])
      const answers = await fromTeam(lead)
      expect(answers).to.have.deep.members(written.answers)
      expect(answers.map(({ text }) => text)).to.have.members([
        'The ledger lives in Postgres',
        'The ledger rounds half up.',
      ])
    })

    it('takes a code that was not used', async () => {
      const bob = machineOf(undefined, scratchDir())
      await knos.joinTeam(bob, { code: written.code })
      expect(await fromTeam(bob)).to.have.deep.members(written.answers)
    })

    it("restores a member's backup", async () => {
      const ann = machineOf(undefined, cloneOf(fixture))
      const restored = await knos.restore(ann, { file: join(FIXTURES, fixture, 'ann.age') })
      expect(restored.teams).to.eql(['acme'])
      const { facts } = await knos.listFacts(ann)
      expect(facts.map(({ text }) => text)).to.include('The ledger lives in Postgres')
    })

    it("keeps a member's workspace and instructions, and lets her add to her slice and take it back", async () => {
      const ann = machineOf('ann', cloneOf(fixture))
      expect(await textsOf(ann, 'pennies')).to.eql(['Every repo counts in pennies'])
      await knos.remember(ann, { fact: 'The ledger has no floats', paths: ['src'] })
      await knos.sync(ann)
      expect((await knos.brief(asAgent(ann))).text)
        .to.include('Answer briefly.')
        .and.include('Close the ledger before a release.')
      expect(await fromTeam(lead))
        .to.include.deep.members(written.answers)
        .and.have.length(3)
      await knos.unshare(ann, { folders: ['src'], reader: 'acme' })
      expect(await fromTeam(lead)).to.eql([])
    })
  })
