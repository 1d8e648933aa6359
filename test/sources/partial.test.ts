import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { addPrivate, ask, type Context, createContext, point, remember, share } from '../../src'
import { findProgram } from '../../src/programs'
import { randomAddress } from '../support/chain'
import { cloneFrom, publish } from '../support/clones'
import { textsOf } from '../support/project'
import { scratchRepo } from '../support/repo'
import { scratchDir, scratchMachine } from '../support/scratch'

describe('a clone that lacks some of the repo', () => {
  const reader = randomAddress()
  let url: string
  before(() => {
    const repo = scratchRepo({
      'README.md': 'Shop\n',
      'src/api/queue.md': 'One queue.\n',
      'hr/pay.md': 'Pay\n',
    })
    repo.commit('Raise walnut pay', { 'hr/pay.md': 'More pay\n' })
    repo.commit('Rename the queue', { 'src/api/queue.md': 'The almond queue.\n' })
    url = publish(repo)
  })

  /** The origin is within reach and allowed, and this git ignores `GIT_NO_LAZY_FETCH`, as most before 2.45 do. */
  function clone(...flags: string[]) {
    const bin = scratchDir('bin')
    const machine = scratchMachine()
    writeFileSync(
      join(bin, 'git'),
      `#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec ${findProgram(machine, 'git')} "$@"\n`,
      { mode: 0o755 },
    )
    const context = createContext({
      machine: { env: { ...machine.env, PATH: `${bin}:${machine.env.PATH}` } },
    })
    const made = cloneFrom(context, url, '-c', 'protocol.file.allow=always', ...flags)
    const objects = () => made.repo.git('count-objects', '-v')
    return { ...made, objects }
  }
  const pathsOf = async (context: Context, question: string) =>
    (await ask(context, { question })).answers[0].paths

  it('reads the messages of commits without trees, fetches nothing, and files them once git has the trees', async () => {
    const { repo, owner, agent, objects } = clone('--filter=tree:0')
    const before = objects()
    const notices: string[] = []
    expect(await pathsOf({ ...owner, onNotice: (notice) => notices.push(notice) }, 'walnut')).to.eql([])
    expect(notices.join()).to.include('fetches nothing')
    expect((await point(owner)).gaps.commitsWithoutPaths).to.equal(3)
    expect((await share(owner, { folders: ['.'], reader })).visible).to.include({ file: 3, commit: 0 })
    expect(await textsOf(agent, 'walnut')).to.have.length(1)
    await addPrivate(owner, { path: 'hr' })
    expect([await textsOf(agent, 'walnut'), await textsOf(agent, 'rename')]).to.eql([[], []])
    repo.commit('Count pecans', { 'src/p.md': 'P\n' })
    const committed = objects()
    expect(await pathsOf(agent, 'pecans')).to.eql(['src/p.md'])
    expect([objects(), before.split('\n')[2]]).to.eql([committed, committed.split('\n')[2]])

    repo.git('log', '--name-only')
    expect(objects()).to.not.equal(committed)
    expect(await pathsOf(owner, 'walnut')).to.eql(['hr/pay.md'])
    expect([await textsOf(agent, 'walnut'), await textsOf(agent, 'rename')]).to.eql([
      [],
      ['Rename the queue'],
    ])
    owner.close()
  })

  it('reads a clone that has only the top trees of older commits', async () => {
    const { owner, objects } = clone('--filter=tree:1')
    const before = objects()
    expect((await point(owner)).counts).to.include({ commit: 3, file: 3 })
    expect(objects()).to.equal(before)
    owner.close()
  })

  it('shares what a sparse clone has, says what it lacks, and serves that once it is fetched', async () => {
    const { repo, owner, objects } = clone('--filter=blob:none', '--sparse')
    const before = objects()
    expect((await point(owner)).gaps).to.eql({ outsideCheckout: ['hr', 'src'], commitsWithoutPaths: 0 })
    const { visible, hidden } = await share(owner, { folders: ['src'], reader })
    expect(visible).to.include({ file: 0, commit: 1 })
    expect(hidden).to.deep.include({ kind: 'file', count: 1, reason: 'not fetched by this partial clone' })
    expect(objects()).to.equal(before)
    repo.git('sparse-checkout', 'set', 'src')
    expect((await ask(owner, { question: 'almond', onBehalfOf: reader })).answers).to.have.length(1)
    owner.close()
  })

  it('does not take what is outside a sparse checkout for gone', async () => {
    const { repo, owner } = clone()
    await addPrivate(owner, { path: 'hr' })
    await remember(owner, { fact: 'Pecans wait in line', evidence: ['src/api/queue.md'] })
    const doubt = async () => (await ask(owner, { question: 'pecans' })).answers[0].staleReason
    repo.git('sparse-checkout', 'set', 'docs')
    expect(await textsOf(owner, 'almond')).to.eql([])
    expect([await doubt(), (await point(owner)).vanished]).to.eql([undefined, []])
    repo.git('sparse-checkout', 'disable')
    repo.commit('Drop it', { 'src/api/queue.md': null })
    expect(await doubt()).to.include('is gone')
    owner.close()
  })
})
