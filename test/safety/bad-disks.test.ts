import { spawnSync } from 'node:child_process'
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { expect } from 'chai'
import { ask } from '../../src/actions/ask'
import { doctor } from '../../src/actions/doctor'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { knosHome } from '../../src/machine'
import { BIN, type Place } from '../support/cli'
import { connectAgent } from '../support/mcp'
import { scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import { addBulk, expectSound, filesHolding, storeFile, storeFiles } from '../support/store-files'

const FACTS = ['Pelicans nest here', 'Pelicans please me']

/** A memory with a fact, a personal fact and a private rule, closed again. */
async function settledProject() {
  const project = scratchProject({ 'pay/salaries.md': 'Walnut salaries\n' })
  await addPrivate(project.owner, { path: 'pay' })
  await remember(project.owner, { fact: FACTS[0] })
  await remember(project.owner, { fact: FACTS[1], personal: true })
  await point(project.owner)
  project.owner.close()
  return project
}

/** Runs `knos` through another program, expects a refusal without a stack trace, and returns the error. */
function refusal([program, ...before]: string[], { cwd, env }: Place, ...args: string[]) {
  const command = [...before, process.execPath, BIN, '--json', ...args]
  const { status, stdout, stderr } = spawnSync(program, command, {
    cwd,
    env,
    encoding: 'utf8',
    timeout: 50_000,
  })
  expect(status, stderr).to.equal(1)
  expect(stderr).not.to.match(/^\s+at /m)
  return JSON.parse(stdout).error
}

describe('a full disk', () => {
  const roomFor = (kilobytes: number) => ['bash', '-c', `ulimit -f ${kilobytes}; exec "$@"`, 'bash']

  for (const kilobytes of [0, 40])
    it(`with ${kilobytes} kB left stops a first run, and the next one works`, async () => {
      const { owner, place, machine } = scratchProject()
      expect(refusal(roomFor(kilobytes), place, 'remember', FACTS[0]).code).to.equal('disk_full')
      await remember(owner, { fact: FACTS[0] })
      expect(await textsOf(owner, 'pelicans')).to.eql([FACTS[0]])
      expectSound(machine)
    })

  it('stops `point` and `remember` part way, and all that was there stays', async () => {
    const { repo, owner, place, machine } = await settledProject()
    addBulk(repo, 1, 20)
    expect(refusal(roomFor(40), place, 'remember', 'Pelicans fly south').code).to.equal('disk_full')
    expect(refusal(roomFor(200), place, 'point').code).to.equal('disk_full')
    expect((await point(owner)).counts).to.include({ commit: 2, symbol: 600, fact: 1 })
    expect(await textsOf(owner, 'pelicans')).to.have.members(FACTS)
    expectSound(machine)
  })

  for (const next of ['purge', 'point'])
    it(`stops a purge before the files are rewritten, and the next ${next} finishes it`, async () => {
      const { repo, owner, place, machine } = await settledProject()
      addBulk(repo, 1, 40)
      const { id } = await remember(owner, { fact: 'Hide the zyxquokk' })
      await point(owner)
      owner.close()
      expect(refusal(roomFor(200), place, 'forget', id, '--purge').code).to.equal('disk_full')
      await (next === 'purge' ? purge(owner, { id }) : point(owner))
      owner.close()
      expect(filesHolding(machine, 'zyxquokk')).to.eql([])
    })
})

describe('a read-only home', () => {
  // Root ignores file modes, unless it gives up the right to.
  const asUser =
    process.getuid?.() === 0
      ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-dac_override']
      : ['env']

  it('is named on a first run', () => {
    const { place, machine } = scratchProject()
    chmodSync(machine.home, 0o500)
    const { code, message, hint } = refusal(asUser, place, 'point')
    expect(code).to.equal('not_writable')
    expect(`${message} ${hint}`).to.include(knosHome(machine)).and.include('KNOS_HOME')
    expect(readdirSync(machine.home)).to.eql([])
  })

  for (const withFolders of [true, false])
    it(`with read-only ${withFolders ? 'folders' : 'files'} is named, changes nothing, and works once mended`, async () => {
      const { owner, place, machine } = await settledProject()
      const databases = storeFiles(machine)
      const before = databases.map((path) => readFileSync(path))
      spawnSync('chmod', withFolders ? ['-R', 'u-w', knosHome(machine)] : ['u-w', ...databases])
      const { code, message } = refusal(asUser, place, 'remember', 'Pelicans fly south')
      spawnSync('chmod', ['-R', 'u+w', knosHome(machine)])
      expect(code).to.equal('not_writable')
      expect(message).to.include(knosHome(machine))
      expect(databases.map((path) => readFileSync(path))).to.eql(before)
      expect(await textsOf(owner, 'pelicans')).to.have.members(FACTS)
    })
})

describe('a database that cannot be trusted', () => {
  const PAGE = 4096
  const USER_VERSION_AT = 60
  const HARMS: Record<string, [code: string, harm: (bytes: Buffer) => Buffer]> = {
    'a damaged header': ['store_damaged', (bytes) => bytes.fill('x', 0, 100)],
    'damaged pages': ['store_damaged', (bytes) => bytes.fill('x', 2 * PAGE, bytes.length - PAGE)],
    'its end cut off': ['store_damaged', (bytes) => bytes.subarray(0, 3 * PAGE)],
    'a newer format': ['store_too_new', (bytes) => bytes.fill(99, USER_VERSION_AT + 3, USER_VERSION_AT + 4)],
  }
  let project: Awaited<ReturnType<typeof settledProject>>
  before(async () => {
    project = await settledProject()
  })

  for (const name of ['memory.db', 'access.db', 'personal.db'])
    for (const [harmed, [code, harm]] of Object.entries(HARMS))
      it(`is named and left alone: ${name} with ${harmed}`, async () => {
        const { owner, agent, machine } = project
        const path = storeFile(machine, name)
        const sound = readFileSync(path)
        const bad = harm(Buffer.from(sound))
        writeFileSync(path, bad)
        try {
          const personal = name === 'personal.db'
          for (const work of [
            () => ask(agent, { question: 'pelicans' }),
            () => remember(owner, { fact: 'Figs', personal }),
          ])
            expect((await failsWith(code, work)).message).to.include(path)
          expect((await doctor(owner)).checks.find((check) => check.name === name)).to.include({
            status: 'failed',
          })
          owner.close()
          expect(readFileSync(path).equals(bad)).to.equal(true)
        } finally {
          owner.close()
          writeFileSync(path, sound)
        }
      })

  it('never shows a private file, whichever page of access.db is lost', async () => {
    const { agent, machine } = project
    const path = storeFile(machine, 'access.db')
    const sound = readFileSync(path)
    const server = await connectAgent(agent)
    const outcomes = new Set()
    for (let start = 0; start < sound.length; start += PAGE) {
      writeFileSync(path, Buffer.from(sound).fill(0, start, start + PAGE))
      const { data } = await server.call('search', { query: 'walnut salaries' })
      outcomes.add(data.error?.code ?? data.status)
      agent.close()
    }
    writeFileSync(path, sound)
    expect([...outcomes]).to.have.members(['store_damaged', 'nothing'])
  })
})
