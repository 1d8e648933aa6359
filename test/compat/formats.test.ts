import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import * as knos from '../../src'
import { checkoutOf } from '../../src/access/admit'
import { verifyAudit } from '../../src/actions/sharing/verify-audit'
import { respond } from '../../src/hooks/respond'
import { openMarket } from '../../src/market/database'
import { withOauth } from '../../src/remote/authenticators/oauth/database'
import { listPeers } from '../../src/sharing/machine-database'
import { ACCESS_FORMAT } from '../../src/store/access/schema/format'
import { type Database, openDatabase } from '../../src/store/database'
import { MEMORY_FORMAT } from '../../src/store/memory/schema/format'
import { sql } from '../../src/store/memory/sql'
import { asAgent, textsOf } from '../support/project'
import { repoAt } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'
import { expectSound, storeFile } from '../support/store-files'
import { FIXTURES, manifestOf, restoreFixture } from './fixture'

const FORMATS = readdirSync(FIXTURES).filter((name) => name.startsWith('format-'))

const schemaOf = (database: Database) => database.values('SELECT sql FROM sqlite_schema ORDER BY name')

describe('the stored format', () => {
  it('has a fixture for each of its versions', () => {
    const newest = Math.max(MEMORY_FORMAT.migrations.length, ACCESS_FORMAT.migrations.length)
    expect(FORMATS).to.include.members(Array.from({ length: newest }, (_, at) => `format-${at + 1}`))
  })
})

for (const format of FORMATS)
  describe(`a store in ${format}`, () => {
    const written = manifestOf(format)
    const question = 'ledger'
    let owner: knos.Context

    beforeEach(() => {
      owner = restoreFixture(format)
    })
    afterEach(() => {
      owner.close()
      expectSound(owner.machine)
    })

    it('has the first start hook send the agent to the brief, which it then gives itself', async () => {
      const payload = { hook_event_name: 'SessionStart', session_id: 'first', cwd: owner.cwd }
      const start = async () =>
        (await respond(owner.machine, { named: 'claude-code', payload, cwd: '/', parentPid: 1 })).stdout ?? ''
      const first = await start()
      if (format === 'format-1')
        expect(first).to.include('Call its `brief` tool').and.not.include('knos remembers')
      const { text } = await knos.brief(asAgent(owner))
      expect(text).to.include('Where work stopped')
      expect(JSON.parse(await start()).hookSpecificOutput.additionalContext).to.equal(text)
    })

    it('migrates to just the tables that a new store has', () => {
      const { store, access } = checkoutOf(owner)
      const pairs = [
        [sql(store), openDatabase(join(scratchDir(), 'memory.db'), MEMORY_FORMAT)],
        [access, openDatabase(join(scratchDir(), 'access.db'), ACCESS_FORMAT)],
        [openMarket(owner.machine), openMarket(scratchMachine())],
      ]
      expect(withOauth(owner.machine, schemaOf)).to.eql(withOauth(scratchMachine(), schemaOf))
      for (const [old, fresh] of pairs)
        expect(schemaOf(old), 'A released migration was edited; add one instead').to.eql(schemaOf(fresh))
    })

    it('gives every answer that it gave, under the same id', async () => {
      const { answers } = await knos.ask(owner, { question, limit: 50 })
      const given = answers.map(({ id, text, source }) => ({ id, text, kind: source.kind, ref: source.ref }))
      expect(given).to.include.deep.members(written.answers)
      expect(given.map(({ kind }) => kind)).to.include.members(['commit', 'session', 'file', 'fact'])
      expect(given.map(({ text }) => text).join())
        .to.match(/from the bottom/)
        .and.not.match(/Redis|Pelicans/)
    })

    it('keeps its history, archive, claim and peer', async () => {
      expect(JSON.stringify(await knos.factTimeline(owner, { ref: 'backend' }))).to.match(/Redis/)
      await knos.restoreFact(owner, { id: written.forgotten })
      expect(await textsOf(owner, 'pelicans')).to.have.length(1)
      expect((await knos.claim(asAgent(owner), { topic: 'queue migration' })).status).to.equal('held')
      expect(listPeers(owner.machine).map(({ name }) => name)).to.eql(['peer'])
    })

    it('keeps private and purged text out, also when the memory is read afresh', async () => {
      for (const afresh of [false, true]) {
        owner.close()
        if (afresh) rmSync(storeFile(owner.machine, 'memory.db'))
        expect(await textsOf(owner, 'salaries')).to.include('The ledger lists salaries.')
        expect(await textsOf(asAgent(owner), 'salaries')).to.eql([])
        expect(await textsOf(owner, 'zyxquokk')).to.eql([])
      }
    })

    it('suspends its grant when another folder has taken the place of the shared one', async () => {
      const repo = repoAt(owner.cwd)
      repo.git('mv', 'src', 'core')
      repo.commit('Make room', { 'src/payroll.md': 'A second ledger.\n' })
      expect((await knos.ask(owner, { question, onBehalfOf: written.reader })).status).to.equal('not_shared')
      await knos.share(owner, { folders: ['core'], reader: 'teammate', movedFrom: 'src' })
      const { answers } = await knos.ask(owner, { question, limit: 50, onBehalfOf: written.reader })
      expect(answers.map(({ text }) => text))
        .to.include('The ledger rounds half up.')
        .and.not.include('A second ledger.')
    })

    it('honours its grant and its revocation, signs with its wallet, and extends its audit trail', async () => {
      const read = (onBehalfOf: string) => knos.ask(owner, { question, limit: 50, onBehalfOf })
      expect(await verifyAudit(owner)).to.include({ intact: true, entries: 2 })
      const { answers } = await read(written.reader)
      expect(answers.map(({ text }) => text)).to.include('The ledger rounds half up.')
      expect(answers.flatMap(({ paths }) => paths).filter((path) => !path.startsWith('src'))).to.eql([])
      expect((await read(written.formerReader)).status).to.equal('not_shared')

      expect(await knos.unshare(owner, { folders: ['src'], reader: 'teammate' })).to.include({
        owner: written.owner,
      })
      expect((await read(written.reader)).status).to.equal('not_shared')
      expect(await verifyAudit(owner)).to.include({ intact: true, entries: 5 })
      const { changes } = await knos.audit(owner, { changes: true })
      // Format 1 kept no record of the share that had ended.
      expect(changes.map(({ change }) => change)).to.eql(
        format === 'format-1' ? ['unshared', 'shared'] : ['unshared', 'unshared', 'shared', 'shared'],
      )
    })
  })
