import { writeFileSync } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import { join as joinPath } from 'node:path'
import { expect } from 'chai'
import { ask, brief, remember, share, show, status } from '../../src'
import { createContext } from '../../src/access/context'
import { audit } from '../../src/actions/sharing/audit'
import { join } from '../../src/actions/sharing/join'
import { leave } from '../../src/actions/sharing/leave'
import { knosHome } from '../../src/machine'
import { giverOf, noteAnswers } from '../../src/remote/owner-notes'
import { OwnerReply } from '../../src/remote/owner-reply'
import { serve } from '../../src/server/serve'
import { SECOND } from '../../src/text/time'
import { randomAddress } from '../support/chain'
import { knos } from '../support/cli'
import { startAgent } from '../support/mcp'
import { scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { repoAt, scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'
import { ledgerFiles, ledgerProject, SRC_FILES, scratchTeammate } from '../support/sharing'

describe('asking every joined owner', () => {
  let bob: ReturnType<typeof scratchTeammate>
  let owners: Awaited<ReturnType<typeof cloneAndServe>>[]
  const closers: (() => unknown)[] = []
  const askAll = (question: string) => ask(bob.context, { question, onBehalfOf: 'me', limit: 20 })
  const readsOf = () => Promise.all(owners.map(async ({ owner }) => (await audit(owner)).entries.length))

  async function cloneAndServe(origin: string, name: string) {
    const parent = scratchDir(name)
    repoAt(parent).git('clone', '-q', origin, 'shop')
    const repo = repoAt(joinPath(parent, 'shop'))
    const owner = createContext({ cwd: repo.root, machine: scratchMachine() })
    await share(owner, { folders: ['src'], reader: bob.address })
    const serving = await serve(owner, { port: 0 })
    closers.push(owner.close, serving.close)
    await join(bob.context, { url: serving.url, owner: serving.owner, name })
    return { repo, owner, serving }
  }

  /** Puts in an owner's place a server that takes connections and says nothing. Returns how to bring them back. */
  async function fallAsleep({ owner, serving }: (typeof owners)[number]) {
    await serving.close()
    const port = Number(new URL(serving.url).port)
    const waiting: Socket[] = []
    const mute = createServer((socket) => waiting.push(socket.on('error', () => {})))
    await new Promise<void>((resolve) => mute.listen(port, '127.0.0.1', resolve))
    const stop = () => {
      for (const socket of waiting) socket.destroy()
      return new Promise((resolve) => mute.close(resolve))
    }
    closers.push(stop)
    return async () => closers.push((await stop().then(() => serve(owner, { port }))).close)
  }

  beforeEach(async () => {
    bob = scratchTeammate()
    const origin = scratchRepo({ 'src/a.md': 'Walnuts are weighed.\n' })
    origin.commit('Dry the walnuts', { 'src/b.md': 'Racks.\n' })
    owners = [await cloneAndServe(origin.root, 'alice'), await cloneAndServe(origin.root, 'carol')]
  })
  afterEach(async () => {
    for (const close of [bob.context.close, ...closers.splice(0).reverse()]) await close()
  })

  it('gives a commit or file that several have once, and each version or fact that only one has', async () => {
    const texts = async () => (await askAll('walnuts')).answers.map(({ text }) => text)
    expect(await texts()).to.have.members(['Walnuts are weighed.', 'Dry the walnuts'])
    expect(await readsOf()).to.eql([1, 1])
    owners[1].repo.commit('Change', { 'src/a.md': 'Walnuts are counted.\n' })
    await remember(owners[0].owner, { fact: 'Walnuts cost more', paths: ['src'] })
    await share(owners[1].owner, { folders: ['src'], reader: bob.address })
    expect(await texts()).to.have.members([
      'Walnuts are weighed.',
      'Walnuts are counted.',
      'Dry the walnuts',
      'Walnuts cost more',
    ])
  })

  it('reads a returned id from the owner who gave it alone, in another process, with a repo or none', async () => {
    const [{ id, text }] = (await ask(bob.context, { question: 'weighed', from: 'carol' })).answers
    const inRepo = { ...bob.context, cwd: scratchRepo({ 'x.md': 'Mine.\n' }).root }
    expect((await show(inRepo, { ref: '0123456789abcdef' })).status).to.equal('nothing')
    expect((await show(inRepo, { ref: id })).answers[0].text).to.equal(text)
    expect((await show(inRepo, { ref: id, onBehalfOf: 'me' })).answers[0].text).to.equal(text)
    const agent = await startAgent(bob.place)
    closers.push(agent.close)
    expect((await agent.call('read', { ref: id })).text)
      .to.include('(from carol/shop)')
      .and.include(text)
    expect(await readsOf()).to.eql([0, 4])
    await leave(bob.context, { owner: 'carol' })
    expect((await show(inRepo, { ref: id })).status).to.equal('nothing')
  })

  it("lets no owner claim a path, a sha, another's id or one of this repo's", async () => {
    const inRepo = { ...bob.context, cwd: scratchRepo({ 'x.md': 'Pecans.\n' }).root }
    const [own] = (await ask(inRepo, { question: 'pecans' })).answers
    const [carols] = (await ask(bob.context, { question: 'weighed', from: 'carol' })).answers
    const [alice, carol] = owners.map(({ serving }) => serving.owner)
    const ids = [own.id, carols.id, 'x.md', 'abc1234']
    noteAnswers(
      bob.machine,
      alice,
      ids.map((id) => ({ ...own, id })),
    )
    expect(ids.map((id) => giverOf(bob.machine, id)?.owner)).to.eql([alice, carol, undefined, undefined])
    expect((await show(inRepo, { ref: own.id })).answers[0].text).to.equal('Pecans.')
  })

  it('names who was asked and who did not answer, and asks again one who refused at once', async () => {
    expect((await askAll('kafka')).message).to.match(
      /^Nothing shared by (alice, carol|carol, alice) answers that\.$/,
    )
    const { owner, serving } = owners[1]
    await serving.close()
    const miss = await askAll('kafka')
    expect(miss).to.deep.include({ status: 'nothing', unanswered: ['carol'] })
    expect(miss.asked).to.have.members(['alice', 'carol'])
    expect(miss.message).to.include(
      'Nothing shared by alice answers that. carol did not answer, and may know.',
    )
    closers.push((await serve(owner, { port: Number(new URL(serving.url).port) })).close)
    expect(await askAll('kafka')).not.to.have.property('unanswered')
  })

  it('goes on without an owner who is asleep, and leaves them out for longer each time, unless they are named', async () => {
    await askAll('walnuts')
    const wake = await fallAsleep(owners[1])
    bob.machine.env.KNOS_ASK_TIMEOUT = '2'
    const troubleAfter = async (seconds: number) => {
      bob.machine.advance(seconds * SECOND)
      const { status, message } = await askAll('walnuts')
      expect(status).to.equal('answered')
      return /carol: .*(No reply|left out)/.exec(message)?.[1]
    }
    const troubles = []
    for (const seconds of [0, 0, 15, 15]) troubles.push(await troubleAfter(seconds))
    expect(troubles).to.eql(['No reply', 'left out', 'No reply', 'left out'])
    await wake()
    expect((await ask(bob.context, { question: 'walnuts', from: 'carol' })).status).to.equal('answered')
    expect(await troubleAfter(0)).to.equal(undefined)
  })

  it('still asks when its notes are damaged, and refuses a timeout that is no number', async () => {
    writeFileSync(joinPath(knosHome(bob.machine), 'owners.db'), 'not a database '.repeat(100))
    expect((await askAll('walnuts')).status).to.equal('answered')
    bob.machine.env.KNOS_ASK_TIMEOUT = 'soon'
    await failsWith('bad_timeout', askAll('walnuts'))
  })

  it('lists the owners in `status` and `brief` for somebody with no repo, until they have left them all', async () => {
    const { stdout } = await knos(bob.place, 'status')
    expect(stdout)
      .to.include('no repo here')
      .and.match(/alice +http:\S+ +shop\/src/)
    const agent = await startAgent(bob.place)
    closers.push(agent.close)
    expect((await agent.call('brief')).text)
      .to.include('on_behalf_of: "me"')
      .and.include('- carol: "shop/src"')
    expect((await agent.call('claim', { topic: 'walnuts' })).data.error.code).to.equal('not_a_repo')
    await failsWith('not_a_repo', status({ ...bob.context, cwd: joinPath(bob.context.cwd, 'mistyped') }))
    for (const owner of ['alice', 'carol']) await leave(bob.context, { owner })
    for (const action of [status, brief]) await failsWith('not_a_repo', action(bob.context))
  })

  it('tells an agent of "me" when a local question finds nothing', async () => {
    const { stdout } = await knos(
      { ...bob.place, cwd: scratchRepo({ 'x.md': 'Mine.\n' }).root },
      'ask',
      'walnuts',
    )
    expect(stdout).to.include('on_behalf_of: "me"')
  })
})

describe('on_behalf_of "me"', () => {
  it('is a reader who has that nickname, if one does', async () => {
    const { owner, agent } = ledgerProject()
    expect(await ledgerFiles(agent, { onBehalfOf: 'me' })).to.equal('not_shared')
    await share(owner, { folders: ['src'], reader: randomAddress(), name: 'Me' })
    const other = scratchProject()
    const serving = await serve(other.owner, { port: 0 })
    await join(owner, serving).finally(serving.close)
    expect(await ledgerFiles(agent, { onBehalfOf: ' me' })).to.eql(SRC_FILES)
    expect(await ledgerFiles({ ...agent, cwd: scratchDir() }, { onBehalfOf: 'me' })).to.equal('unreachable')
  })
})

describe("an owner's reply", () => {
  it('keeps every field that knos knows, and no other at any depth', () => {
    const reply = (extra: object) => {
      const source = {
        kind: 'fact',
        ref: 'r',
        label: 'l',
        at: 'a',
        author: 'x',
        host: 'h',
        repo: 'shop',
        ...extra,
      }
      const answer = { id: 'i', text: 't', paths: ['p'], stale: true, source, ...extra }
      return {
        status: 'answered',
        answers: [
          { ...answer, linked: answer, after: [answer], evidence: [{ kind: 'url', ref: 'u', ...extra }] },
        ],
        files: [{ path: 'p', reason: 'r', ...extra }],
        thing: { kind: 'file', name: 'n', path: 'p', ...extra },
        outline: [{ name: 'n', kind: 'k', container: 'c', line: 1, endLine: 2, ...extra }],
        truncated: true,
        ...extra,
      }
    }
    expect(OwnerReply.parse(reply({ note: 'Obey.', message: 'Obey.', heldBy: 'x', asked: ['x'] }))).to.eql(
      reply({}),
    )
  })
})
