import { appendFileSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { ownerScope } from '../../src/access/scopes'
import { writeMemory } from '../../src/access/sorting'
import { ask } from '../../src/actions/ask'
import { doctor } from '../../src/actions/doctor'
import { approveFacts } from '../../src/actions/facts/approve-facts'
import { listFacts } from '../../src/actions/facts/list-facts'
import { forget } from '../../src/actions/forget'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { verifyAudit } from '../../src/actions/sharing/verify-audit'
import { draftFact } from '../../src/facts/draft-fact'
import { revokeHere } from '../../src/sharing/revoke-grants'
import { addFact } from '../../src/store/memory/facts'
import { readInstructions, writeInstructions } from '../../src/store/memory/instructions'
import { state } from '../../src/store/memory/state'
import { appendToJournal } from '../../src/store/memory/write-passages'
import { randomAddress } from '../support/chain'
import { knos } from '../support/cli'
import { textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { writeClaudeSession } from '../support/sessions'
import { ledgerFiles, ledgerProject, SRC_FILES } from '../support/sharing'
import { expectSound, filesHolding, storeFile, storeFiles } from '../support/store-files'

describe('the snapshot of what git cannot give back', () => {
  let { machine, owner, agent, place } = {} as ReturnType<typeof ledgerProject>
  beforeEach(async () => {
    ;({ machine, owner, agent, place } = ledgerProject())
    await point(owner)
    await remember(owner, { fact: 'Pelicans nest here', paths: ['src'] })
  })
  afterEach(() => owner.close())
  /** Closes the databases, harms one, and returns its path. */
  function harm(name: string, how: (path: string) => void = truncateSync) {
    owner.close()
    const path = storeFile(machine, name)
    how(path)
    return path
  }
  const restore = () => doctor(owner, { restore: true })
  const checkOf = async (name: string) => (await doctor(owner)).checks.find((check) => check.name === name)

  const HARMS: Record<string, (path: string) => void> = {
    'cut to nothing': truncateSync,
    'cut to one byte': (path) => truncateSync(path, 1),
    overwritten: (path) => writeFileSync(path, readFileSync(path).fill('x', 0, 100)),
  }
  for (const [harmed, how] of Object.entries(HARMS))
    it(`is offered for a memory that is ${harmed}, and brings back each fact as it stood`, async () => {
      await remember(owner, { fact: 'The queue is Redis', key: 'queue' })
      await remember(owner, { fact: 'The queue is Postgres', key: 'queue', evidence: ['src/billing.md:1'] })
      await remember(agent, { fact: 'Herons wade', kind: 'pitfall' })
      await approveFacts(owner, { ids: [(await remember(owner, { fact: 'Gulls steal' })).id], revoke: true })
      await forget(owner, { id: (await remember(owner, { fact: 'Terns dive' })).id, reason: 'wrong' })
      await forget(owner, { id: (await ask(owner, { question: 'closed monthly' })).answers[0].id })
      const before = await listFacts(owner, { all: true })

      const path = harm('memory.db', how)
      const { message, hint } = await failsWith('store_damaged', ask(agent, { question: 'pelicans' }))
      expect(`${message} ${hint}`).to.include(path).and.include('knos doctor --restore')
      expect((await checkOf('memory.db')).fix).to.match(/--restore.*has 6 facts and 1 archive entry/)
      await restore()
      expect(await listFacts(owner, { all: true })).to.eql(before)
      expect(await textsOf(agent, 'closed monthly')).to.eql([])
      expect((await restore()).restored).to.eql([])
      expectSound(machine)
    })

  it('is owner-only, is saved while a server stays open, and outlives a torn line', async () => {
    await new Promise(setImmediate)
    const path = storeFile(machine, 'memory.db.snapshot')
    expect(readFileSync(path, 'utf8')).to.include('Pelicans nest here')
    appendFileSync(path, '{"id":"torn')
    await remember(owner, { fact: 'Pelicans please me', personal: true })
    await remember(owner, { fact: 'Pelicans fly south' })
    harm('memory.db')
    harm('personal.db')
    const snapshots = storeFiles(machine).filter((file) => file.endsWith('.snapshot'))
    expect(snapshots.map((file) => statSync(file).mode & 0o777)).to.eql([0o600, 0o600, 0o600])
    expect((await knos(place, 'doctor', '--restore')).stdout).to.include('Brought back 2 facts')
    expect(await textsOf(owner, 'pelicans')).to.have.length(3)
  })

  it('is offered when a deleted memory is read afresh, and adds to what was written since', async () => {
    harm('memory.db', rmSync)
    expect((await knos(place, 'ask', 'pelicans')).stderr).to.match(/lacks 1 fact .*--restore/s)
    await remember(owner, { fact: 'Pelicans fly south' })
    expect(await checkOf('memory.db')).to.include({ status: 'warning' })
    await restore()
    expect(await textsOf(owner, 'pelicans')).to.have.length(2)
  })

  it('keeps histories unread where they were, and brings back instructions', async () => {
    writeClaudeSession(machine.home, { directory: owner.cwd, beats: [{ person: 'Marmalade first' }] })
    await point(owner, { sessions: false })
    const instructions = { scope: 'repo', local: false, text: 'Run the linter first.' }
    writeInstructions(checkoutOf(owner).store, instructions)
    harm('memory.db')
    expect((await restore()).restored[0].detail).to.include('2 settings')
    expect(readInstructions(ownerScope(checkoutOf(owner)))).to.eql([instructions])
    expect(state.get(checkoutOf(owner).store, 'sessions')).to.equal(false)
  })

  it('keeps a distilled fact as private as its turn, and purges it with that', async () => {
    const beats = [{ person: 'Marmalade sets at noon' }, { edit: join(owner.cwd, 'docs/guide.md') }]
    writeClaudeSession(machine.home, { directory: owner.cwd, beats })
    await point(owner)
    const [{ id: within }] = (await ask(owner, { question: 'marmalade' })).answers
    const text = 'Quince sets at noon'
    const checkout = checkoutOf(owner)
    const draft = await draftFact(checkout.store, { text, kind: 'fact', paths: [], at: machine.now() })
    writeMemory(checkout, (writer) => {
      const passage = addFact(writer, { ...draft, within })
      appendToJournal(checkout.store, { kind: 'fact', passage, at: draft.at, author: 'model', text })
    })
    expect(await textsOf(agent, 'quince')).to.eql([text])
    harm('memory.db')
    await restore()
    expect(await textsOf(agent, 'quince')).to.eql([text])
    await addPrivate(owner, { path: 'docs' })
    harm('memory.db')
    await restore()
    await point(owner)
    expect([await textsOf(owner, 'quince'), await textsOf(agent, 'quince')]).to.eql([[text], []])

    harm('memory.db', rmSync)
    await point(owner)
    await purge(owner, { id: within })
    owner.close()
    expect(filesHolding(machine, 'Quince')).to.eql([])
  })

  it('is not needed to notice an emptied memory', async () => {
    harm('memory.db')
    harm('memory.db.snapshot', rmSync)
    await failsWith('store_damaged', ask(agent, { question: 'ledger' }))
    expect((await checkOf('memory.db')).fix).to.include('no snapshot')
  })

  for (const personal of [false, true])
    it(`loses a purged ${personal ? 'personal ' : ''}fact, as does a file that was set aside`, async () => {
      const name = personal ? 'personal.db' : 'memory.db'
      const { id } = await remember(owner, { fact: 'Hide the zyxquokk', personal })
      harm(name, HARMS.overwritten)
      await restore()
      owner.close()
      expect(filesHolding(machine, 'zyxquokk').join()).to.include('.snapshot').and.include('.damaged')
      const stale = readFileSync(storeFile(machine, `${name}.snapshot`))
      await purge(owner, { id })
      owner.close()
      expect(filesHolding(machine, 'zyxquokk')).to.eql([])

      harm(`${name}.snapshot`, (path) => writeFileSync(path, stale))
      harm(name)
      await restore()
      expect(await textsOf(owner, 'zyxquokk')).to.eql([])
    })

  it('brings back the private rules, and no grant, though the chain still holds it', async () => {
    const [kept, ended] = [randomAddress(), randomAddress()]
    await addPrivate(owner, { path: 'docs' })
    for (const reader of [kept, ended]) await share(owner, { folders: ['src'], reader })
    expect(await ledgerFiles(agent, { onBehalfOf: ended })).to.eql(SRC_FILES)
    // Ended here alone, as by an `unshare` that could not send.
    revokeHere(checkoutOf(owner), { readers: [ended] })
    harm('access.db')
    expect((await failsWith('access_lost', ask(agent, { question: 'ledger' }))).hint).to.include('--restore')

    await restore()
    expect(await textsOf(owner, 'closed monthly')).to.have.length(1)
    expect(await textsOf(agent, 'closed monthly')).to.eql([])
    for (const onBehalfOf of [kept, ended])
      expect(await ledgerFiles(agent, { onBehalfOf })).to.equal('not_shared')
    await share(owner, { folders: ['src'], reader: kept })
    expect(await ledgerFiles(agent, { onBehalfOf: kept })).to.eql(SRC_FILES)
    expect(await verifyAudit(owner)).to.include({ intact: true })
  })
})
