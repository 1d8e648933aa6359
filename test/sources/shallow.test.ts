import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import type { Context } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { share } from '../../src/actions/sharing/share'
import { sql } from '../../src/store/memory/sql'
import { state } from '../../src/store/memory/state'
import { randomAddress } from '../support/chain'
import { scratchProject, textsOf } from '../support/project'
import { repoAt } from '../support/repo'
import { scratchDir } from '../support/scratch'

const ABOUT_LIB = 'Crack the walnut faster'
const ABOUT_HR = 'Pay the walnut pickers'

async function shallowClone(commits: 'touching' | 'related', last: 'hr' | 'lib' = 'hr') {
  const { repo: origin, ...project } = scratchProject({ 'lib/a.txt': 'a', 'hr/pay.md': 'a' })
  const work = {
    lib: () => origin.commit(ABOUT_LIB, { 'lib/a.txt': 'b' }),
    hr: () => origin.commit(ABOUT_HR, { 'hr/pay.md': 'b' }),
  }
  work[last === 'hr' ? 'lib' : 'hr']()
  work[last]()
  const cwd = scratchDir('shallow')
  origin.git('clone', '-q', '--depth=1', `file://${origin.root}`, cwd)
  const [owner, agent] = [
    { ...project.owner, cwd },
    { ...project.agent, cwd },
  ]
  await point(owner)
  const shareLib = async () => {
    const onBehalfOf = randomAddress()
    await share(owner, { folders: ['lib'], reader: onBehalfOf, commits })
    return async () => (await ask(owner, { question: 'walnut', onBehalfOf })).answers.map(({ text }) => text)
  }
  return { origin, clone: repoAt(cwd), owner, agent, shareLib, teammateGets: await shareLib() }
}

const pathsOf = async (owner: Context, question: string) =>
  (await ask(owner, { question, sources: ['commit'] })).answers[0]?.paths

/** Leaves the memory as format 1 would have, which did not note a boundary. */
function asFormat1(owner: Context) {
  const { store, access } = checkoutOf(owner)
  sql(store).run("UPDATE origins SET skipped = NULL WHERE kind = 'commit'")
  access.run('UPDATE shares SET edition = 1')
  state.set(store, 'unchecked', true)
}

describe("the commit at a shallow clone's boundary", () => {
  for (const deepen of ['--unshallow', '--deepen=2'])
    it(`goes to no folder's teammate, and rests on its own paths after ${deepen}`, async () => {
      const { clone, owner, agent, teammateGets } = await shallowClone('touching')
      expect([await teammateGets(), await textsOf(agent, 'walnut')]).to.eql([[], [ABOUT_HR]])
      clone.git('fetch', '-q', deepen)
      expect([await teammateGets(), await pathsOf(owner, 'pickers')]).to.eql([[ABOUT_LIB], ['hr/pay.md']])
    })

  it('is private if it may have touched a private path, until git can say that it did not', async () => {
    const { clone, owner, agent } = await shallowClone('related', 'lib')
    await addPrivate(owner, { path: 'hr' })
    expect(await textsOf(agent, 'walnut')).to.eql([])
    clone.git('fetch', '-q', '--unshallow')
    expect(await textsOf(agent, 'walnut')).to.eql([ABOUT_LIB])
  })

  it('keeps its known paths when the clone is cut again, and a new boundary is withheld in turn', async () => {
    const { origin, clone, owner, teammateGets } = await shallowClone('touching', 'lib')
    clone.git('fetch', '-q', '--unshallow')
    await point(owner)
    clone.git('fetch', '-q', '--depth=1')
    expect(await teammateGets()).to.eql([ABOUT_LIB])
    origin.commit('Fire a walnut picker', { 'hr/pay.md': 'c' })
    clone.git('fetch', '-q', '--depth=1')
    clone.git('reset', '-q', '--hard', 'origin/main')
    expect(await teammateGets()).to.eql([])
    clone.git('fetch', '-q', '--unshallow')
    expect([await teammateGets(), await pathsOf(owner, 'fire')]).to.eql([[ABOUT_LIB], ['hr/pay.md']])
  })

  for (const deepened of [false, true])
    it(`is mended in a format-1 memory whose clone is ${deepened ? 'whole by now' : 'still shallow'}`, async () => {
      const { clone, owner, teammateGets } = await shallowClone('touching')
      asFormat1(owner)
      if (deepened) clone.git('fetch', '-q', '--unshallow')
      expect(await teammateGets()).to.eql(deepened ? [ABOUT_LIB] : [])
    })

  it('is not shown by that mending to a share that did not have it, but is to a new one', async () => {
    const { clone, owner, shareLib, teammateGets } = await shallowClone('related', 'lib')
    asFormat1(owner)
    clone.git('fetch', '-q', '--unshallow')
    expect([await teammateGets(), await (await shareLib())()]).to.eql([[], [ABOUT_LIB]])
  })
})
