import { expect } from 'chai'
import { about, ask, type Context, remember, route, share, show } from '../../src'
import { checkoutOf } from '../../src/access/admit'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { join } from '../../src/actions/sharing/join'
import { askMemories } from '../../src/memories/ask-memories'
import { grantedMemory } from '../../src/memories/granted'
import { localMemory } from '../../src/memories/local'
import type { Memory, Query } from '../../src/memories/memory'
import { remoteMemory } from '../../src/memories/remote'
import { replyWith } from '../../src/reply'
import { lookUpId } from '../../src/search/look-up'
import { searchAnswers } from '../../src/search/search'
import { serve } from '../../src/server/serve'
import { listPeers } from '../../src/sharing/machine-database'
import { scratchProject } from '../support/project'
import { scratchTeammate } from '../support/sharing'

type Project = ReturnType<typeof scratchProject>
/** The memory, and how the reading actions come to it. */
type Opened = { memory: Memory; context: Context; via: object; close?: () => unknown }

const MEMORIES: Record<string, (project: Project) => Promise<Opened>> = {
  local: async ({ agent }) => ({ memory: localMemory(agent, checkoutOf(agent)), context: agent, via: {} }),
  async granted({ owner }) {
    const { address } = scratchTeammate()
    const { owner: wallet } = await share(owner, { folders: ['src'], reader: address })
    const context = { ...owner, caller: { kind: 'teammate', address, owner: wallet } }
    return { memory: grantedMemory(context, checkoutOf(owner), { reader: address }), context, via: {} }
  },
  async remote({ owner }) {
    const { address, context, machine } = scratchTeammate()
    await share(owner, { folders: ['src'], reader: address })
    const serving = await serve(owner, { port: 0 })
    await join(context, { url: serving.url, owner: serving.owner, name: 'ada' })
    return {
      memory: remoteMemory(machine, listPeers(machine)[0]),
      context,
      via: { from: 'ada' },
      close: serving.close,
    }
  },
}

const search = (question: string, limit = 5): Query => ({
  tool: 'search',
  subject: question,
  extra: { limit },
  answer: ({ scope }) => replyWith(searchAnswers([scope], { question, limit, now: Date.now() }), 'Nothing.'),
})
const read = (id: string): Query => ({
  tool: 'read',
  subject: id,
  answer: ({ scope }) => replyWith([lookUpId([scope], id) ?? []].flat(), 'Nothing.'),
})
const FILES = {
  'src/a.md': 'Walnuts are weighed.\n',
  'src/b.md': 'Walnuts are sold.\n',
  'src/.env': 'WALNUTS=9\n',
}

for (const [name, open] of Object.entries(MEMORIES))
  describe(`a ${name} memory`, () => {
    let project: Project
    let opened: Opened
    const textsOf = async (query: Query) =>
      (await opened.memory.answer(query)).answers.map(({ text }) => text).sort()

    beforeEach(async () => {
      project = scratchProject(FILES)
      opened = await open(project)
    })
    afterEach(async () => {
      await opened.close?.()
      project.owner.close()
    })

    it('answers verbatim, within the limit, with sources whose ids it can read', async () => {
      expect(await textsOf(search('walnuts'))).to.eql(['Walnuts are sold.', 'Walnuts are weighed.'])
      const { status, answers } = await opened.memory.answer(search('walnuts weighed', 1))
      expect([status, answers.map(({ source }) => source.ref)]).to.eql(['answered', ['src/a.md:1']])
      expect(await textsOf(read(answers[0].id))).to.eql(['Walnuts are weighed.'])
    })

    it('says in words that it has nothing on another subject, or under an unknown id', async () => {
      for (const query of [search('kafka'), read('0123456789abcdef')]) {
        const reply = await opened.memory.answer(query)
        expect(reply).to.deep.include({ status: 'nothing', answers: [], held: [] })
        expect(reply.message).to.match(/^Nothing/)
      }
    })

    it('catches up with commits, facts and private rules before it answers', async () => {
      expect(await textsOf(search('pecans'))).to.eql([])
      project.repo.commit('Add a nut', { 'src/c.md': 'Pecans are new.\n' })
      await remember(project.owner, { fact: 'Pecans cost more', paths: ['src'] })
      expect(await textsOf(search('pecans'))).to.eql(['Pecans are new.', 'Pecans cost more'])
      await addPrivate(project.owner, { path: 'src/c.md' })
      expect(await textsOf(search('pecans'))).to.eql(['Pecans cost more'])
    })

    it('gives queries that come at once each its own reply', async () => {
      const replies = await Promise.all(['weighed', 'sold'].map((word) => textsOf(search(word))))
      expect(replies).to.eql([['Walnuts are weighed.'], ['Walnuts are sold.']])
    })

    it('serves all four reading actions', async () => {
      const { context, via } = opened
      const replies = [
        await ask(context, { question: 'weighed', ...via }),
        await show(context, { ref: 'src/a.md', ...via }),
        await about(context, { thing: 'src/a.md', ...via }),
        await route(context, { goal: 'weighed', ...via }),
      ]
      expect(replies.map(({ answers }) => answers[0].text)).to.eql(Array(4).fill('Walnuts are weighed.'))
    })

    it('is merged with another in turn, each answer under its own name', async () => {
      const { agent } = scratchProject({ 'x.md': 'Walnuts are grown.\n', 'y.md': 'Walnuts are dried.\n' })
      const named = [
        { memory: opened.memory, repo: 'shop' },
        { memory: localMemory(agent, checkoutOf(agent)), repo: 'farm' },
      ]
      const reposOf = async (query: Query) =>
        (await askMemories(named, query)).answers.map(({ source }) => source.repo)
      expect(await reposOf(search('walnuts', 3))).to.eql(['shop', 'farm', 'shop'])
      expect(await reposOf(search('dried'))).to.eql(['farm'])
    })
  })
