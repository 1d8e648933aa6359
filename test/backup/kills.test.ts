import { existsSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'chai'
import { addPrivate, listFacts, purge, remember } from '../../src'
import { knosHome } from '../../src/machine'
import { listProjectFolders } from '../../src/project/folder'
import { knos, type Place, startKnos } from '../support/cli'
import { textsOf } from '../support/project'
import { scratchDir } from '../support/scratch'
import { expectSound, filesHolding } from '../support/store-files'
import { backUp, FILES, lose, origin, PASSPHRASE, restoreOn, useLaptops } from './world'

/** Starts knos, and kills it as soon as something shows on the disk. */
async function killWhen(place: Place, args: string[], hasBegun: () => boolean) {
  const { child, ended } = startKnos(place, args)
  while (!hasBegun() && child.exitCode === null) await sleep(1)
  child.kill('SIGKILL')
  expect((await ended).code, 'it ended before the kill').to.equal(null)
}

describe('a backup or a restore that is killed', function () {
  this.timeout(180_000)
  const laptop = useLaptops()
  const ENV = { KNOS_FILE_PASSPHRASE: PASSPHRASE }
  const FRUITS = ['damson', 'medlar', 'quince']
  let old: ReturnType<typeof laptop>
  let urls: string[]
  let shops: ReturnType<typeof old.clone>[]

  before(async () => {
    old = laptop(ENV)
    urls = FRUITS.map((fruit) => origin({ ...FILES, 'README.md': `Shop ${fruit.length}${fruit[0]}\n` }))
    shops = urls.map(old.clone)
    for (const [at, { owner }] of shops.entries()) {
      await addPrivate(owner, { path: 'hr' })
      await remember(owner, { fact: `We sell ${FRUITS[at]}` })
    }
  })

  it('leaves no backup and nothing that outlives a purge, and the next one is whole though an agent writes', async () => {
    const { machine, context } = old
    const { owner, agent } = shops[0]
    const secret = await remember(owner, { fact: 'The safe is behind the tapestry' })
    const place = { cwd: scratchDir('stick'), env: machine.env }
    const staged = join(knosHome(machine), 'staging', 'personal.db')
    const personal = await remember(owner, { fact: 'The safe is behind the tapestry', personal: true })
    await killWhen(
      place,
      ['backup', 'knos.age'],
      () => (statSync(staged, { throwIfNoEntry: false })?.size ?? 0) > 0,
    )
    expect(readdirSync(place.cwd)).to.eql(['knos.age.partial'])
    expect(existsSync(join(knosHome(machine), 'staging'))).to.equal(true)
    await purge(owner, personal)
    context.close()
    expect([existsSync(join(knosHome(machine), 'staging')), filesHolding(machine, 'tapestry')]).to.eql([
      false,
      [],
    ])

    const { child, ended } = startKnos(place, ['backup', 'knos.age'])
    const written: string[] = []
    while (child.exitCode === null) {
      written.push(
        (await remember(agent, { fact: `Crate c${written.length}x came`, key: `crate ${written.length}` }))
          .id,
      )
      await sleep(100)
    }
    expect(await ended).to.include({ code: 0 })
    expect(readdirSync(place.cwd)).to.eql(['knos.age'])

    const fresh = laptop(ENV)
    const { stdout } = await knos({ ...place, env: fresh.machine.env }, 'restore', 'knos.age')
    expect(stdout).to.match(/shop +1 fact, 1 private rule +in /)
    const ids = (await listFacts(fresh.clone(urls[0]).owner)).facts.map(({ id }) => id)
    expect(written.filter((id) => ids.includes(id))).to.eql(written.slice(0, ids.length - 1))
    expect(ids).to.have.length.above(1).and.not.include(secret.id)
    expectSound(fresh.machine)
  })

  it('leaves each memory with its rules or not there, and the next restore finishes', async () => {
    const { file } = await backUp(old.context)
    for (const shop of shops) lose(shop)
    const { machine, context, clone } = laptop(ENV)
    const place = { cwd: context.cwd, env: machine.env }
    const inHome = () => (existsSync(knosHome(machine)) ? readdirSync(knosHome(machine)) : [])
    await killWhen(place, ['restore', file], () => inHome().includes('staging'))
    await killWhen(place, ['restore', file], () => inHome().some((name) => name.startsWith('shop-')))

    const clones = urls.map(clone)
    const found = async (word: string) =>
      Promise.all(clones.map(async ({ agent }) => (await textsOf(agent, word)).length > 0))
    const isBack = await found('sell')
    expect(isBack).to.include(true)
    expect(await found('walnut')).to.eql(isBack.map((each) => !each))
    await restoreOn(context, file)
    for (const [at, { agent }] of clones.entries()) {
      expect(await textsOf(agent, 'sell')).to.eql([`We sell ${FRUITS[at]}`])
      expect(await textsOf(agent, 'walnut')).to.eql([])
    }
    expect(listProjectFolders(machine)).to.have.length(3)
    expectSound(machine)
  })
})
