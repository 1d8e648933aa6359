import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import {
  addPrivate,
  ask,
  type Context,
  claim,
  factTimeline,
  forget,
  listConflicts,
  point,
  purge,
  remember,
  show,
  status,
} from '../../src'
import { checkoutOf, type LocalContext } from '../../src/access/admit'
import { ownerScope } from '../../src/access/scopes'
import { mergeFolder } from '../../src/clones/merge-project'
import { readInstructions, writeInstructions } from '../../src/store/memory/instructions'
import { FIXTURES } from '../compat/fixture'
import { talk } from '../support/clones'
import { scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { scratchDir } from '../support/scratch'
import { type WrittenSession, writeClaudeSession } from '../support/sessions'
import { expectSound, filesHolding, storedFacts } from '../support/store-files'

const FILES = {
  'src/billing.md': 'Invoices are rounded half up.\n',
  'src/old.md': 'Quinces are sold by weight.\n',
  'hr/pay.md': 'Walnut pay.\n',
}

/** The same repo on two machines. */
function twoMachines() {
  const [here, there] = [scratchProject(FILES), scratchProject(FILES)]
  const merge = async () => {
    const { folder } = checkoutOf(there.owner as LocalContext)
    return mergeFolder(checkoutOf(here.owner as LocalContext), folder)
  }
  return { here, there, merge }
}
const idOf = async (context: Context, question: string) => (await ask(context, { question })).answers[0].id

describe('merging one memory into another', () => {
  it('brings facts with their history, sessions, the archive, claims and rules, once, with no checkout', async () => {
    const { here, there } = twoMachines()
    talk(there.owner, 'We dropped Redis for its licence')
    talk(there.owner, 'The almond bonus is secret', 'hr/pay.md')
    await addPrivate(there.owner, { path: 'hr' })
    await point(there.owner)
    const old = await remember(there.owner, { fact: 'The port is 3000', key: 'port' })
    const port = await remember(there.owner, {
      fact: 'The port is 8080',
      key: 'port',
      evidence: [await idOf(there.owner, 'redis')],
    })
    await forget(there.owner, { id: await idOf(there.owner, 'quinces') })
    await claim(there.agent, { topic: 'queue migration' })
    for (const [{ owner }, text] of [
      [there, 'Run the linter.'],
      [here, 'Be brief.'],
    ] as const)
      writeInstructions(checkoutOf(owner as LocalContext).store, { scope: 'team', local: false, text })
    const { folder } = checkoutOf(there.owner as LocalContext)
    const timeline = await factTimeline(there.owner, { ref: port.id })
    there.owner.close()
    rmSync(there.repo.root, { recursive: true })
    expect(await textsOf(here.agent, 'quinces')).to.have.length(1)

    const target = checkoutOf(here.owner as LocalContext)
    expect(await mergeFolder(target, folder)).to.include({ facts: 2, turns: 2, rules: 1 })
    const { tiers } = await status(here.owner)
    expect(await mergeFolder(target, folder)).to.include({ facts: 0, turns: 0, rules: 0 })
    expect((await status(here.owner)).tiers).to.eql(tiers)

    expect(await factTimeline(here.owner, { ref: old.id })).to.eql(timeline)
    const [fact, ...others] = (await ask(here.agent, { question: 'port' })).answers
    expect([fact.id, others]).to.eql([port.id, []])
    expect((await show(here.agent, { ref: fact.evidence[0].ref })).answers[0].text).to.include('Redis')
    expect(await textsOf(here.owner, 'almond')).to.have.length(1)
    for (const hidden of ['almond', 'walnut', 'quinces']) expect(await textsOf(here.agent, hidden)).to.eql([])
    expect((await status(here.owner)).claims.map(({ topic }) => topic)).to.eql(['queue migration'])
    expect(readInstructions(ownerScope(target))[0].text).to.equal('Be brief.\nRun the linter.')
    expectSound(here.machine)
  })

  it('keeps one of what both had, and does not read a merged turn a second time', async () => {
    const { here, there, merge } = twoMachines()
    const copyHere = ({ file }: WrittenSession) => {
      const copy = file.replace(there.machine.home, here.machine.home)
      mkdirSync(dirname(copy), { recursive: true })
      writeFileSync(copy, readFileSync(file, 'utf8').replaceAll(there.repo.root, here.repo.root))
    }
    const late = talk(there.owner, 'Pecans come later')
    copyHere(talk(there.owner, 'Hazelnuts are for both'))
    for (const side of [here, there]) {
      await point(side.owner)
      await remember(side.owner, { fact: 'Cashews are counted twice', paths: ['src'] })
    }
    expect(await merge()).to.include({ facts: 0, turns: 1 })
    copyHere(late)
    expect((await point(here.owner)).counts).to.include({ session: 2, fact: 1 })
  })

  it('lets the later word stand, and leaves two holders of a key as a conflict', async () => {
    const { here, there, merge } = twoMachines()
    const write = async ({ owner }, fact: string, key: string) => {
      for (const each of [here, there]) each.machine.advance(1000)
      await remember(owner, { fact, key })
    }
    await write(here, 'Use yarn', 'tool')
    await write(here, 'Use pnpm', 'tool')
    await write(there, 'Use pnpm', 'tool')
    await write(there, 'Use yarn', 'tool')
    await write(here, 'Deploy on Monday', 'day')
    await write(there, 'Deploy on Friday', 'day')
    await merge()
    expect(await textsOf(here.owner, 'tool')).to.eql(['Use yarn'])
    expect((await listConflicts(here.owner)).conflicts).to.have.length(1)
  })

  it('revives nothing that either side purged, and erases it from the other', async () => {
    const { here, there, merge } = twoMachines()
    const [first, second] = ['The vault word is xylophone', 'The door word is zeppelin']
    for (const [side, fact] of [
      [here, first],
      [there, second],
    ] as const) {
      await point(side.owner)
      for (const each of [first, second]) await remember(side.owner, { fact: each })
      await purge(side.owner, { id: await idOf(side.owner, fact.split(' ').at(-1)) })
    }
    await purge(there.owner, { id: await idOf(there.owner, 'quinces') })
    expect([...(await storedFacts(here.owner)).values()]).to.eql([second])
    expect(await textsOf(here.owner, 'quinces')).to.have.length(1)

    await merge()
    talk(here.owner, second)
    await point(here.owner)
    here.owner.close()
    expect(filesHolding(here.machine, 'Invoices')).to.not.eql([])
    for (const word of ['xylophone', 'zeppelin', 'Quinces'])
      expect(filesHolding(here.machine, word), word).to.eql([])
  })

  it('goes on hiding a secret that only the other memory saw', async () => {
    const { here, there, merge } = twoMachines()
    const secret = 'q7Vd93kLmZx02PaWe'
    writeClaudeSession(there.machine.home, {
      directory: there.repo.root,
      beats: [{ person: 'Look' }, { run: 'env', prints: `DB_PASSWORD=${secret}` }],
    })
    await point(there.owner)
    await remember(here.owner, { fact: `Try ${secret} on staging` })
    expect(await textsOf(here.agent, 'staging')).to.have.length(1)
    await merge()
    expect(await textsOf(here.agent, 'staging')).to.eql([])
  })

  it("lets neither side's exemption undo a mark of the other", async () => {
    const { here, there, merge } = twoMachines()
    for (const path of ['src/old.md', '!/hr/pay.md']) await addPrivate(here.owner, { path })
    for (const path of ['hr/pay.md', '!/src/old.md']) await addPrivate(there.owner, { path })
    expect(await textsOf(here.agent, 'walnut')).to.have.length(1)
    expect((await merge()).exemptionsLeft).to.eql(['!/src/old.md'])
    for (const word of ['walnut', 'quinces']) expect(await textsOf(here.agent, word)).to.eql([])
  })

  it('takes a memory that the first release wrote, and refuses a folder that is none', async () => {
    const { owner } = scratchProject()
    const home = scratchDir('old')
    cpSync(join(FIXTURES, 'format-1/home/.knos'), home, { recursive: true })
    const target = checkoutOf(owner as LocalContext)
    const { facts, turns } = await mergeFolder(
      target,
      join(
        home,
        readdirSync(home).find((name) => name.startsWith('shop')),
      ),
    )
    expect(Math.min(facts, turns)).to.be.above(0)
    expect((await point(owner)).counts.session).to.be.within(1, turns)
    await failsWith('no_memory', mergeFolder(target, scratchDir()))
  })
})
