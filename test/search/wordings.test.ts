import { expect } from 'chai'
import { ask, claim, remember, route, share } from '../../src'
import { join } from '../../src/actions/sharing/join'
import type { KnosError } from '../../src/errors'
import { optionalNumber, text } from '../../src/mcp/argument-types'
import { defineTool } from '../../src/mcp/tool'
import { searchTool } from '../../src/mcp/tools/search'
import type { Reply } from '../../src/reply'
import { serve } from '../../src/server/serve'
import { asAgent, scratchProject } from '../support/project'
import { scratchTeammate } from '../support/sharing'

const FILES = {
  'src/evict.md': 'Eviction samples the stalest walnuts.\n',
  'src/limit.md': 'The upload limit is nine.\n',
}
const question = 'how do we get rid of ancient snacks?'
const also = ['evict stale walnuts', 'eviction sampling']
const pathsOf = ({ answers }: Reply) => answers.flatMap(({ paths }) => paths)

describe('other wordings', () => {
  let project: ReturnType<typeof scratchProject>
  beforeEach(() => {
    project = scratchProject(FILES)
  })

  it('find what the question has no word of, in a search and in a route', async () => {
    const { owner } = project
    expect((await ask(owner, { question })).status).to.equal('nothing')
    expect(pathsOf(await ask(owner, { question, also }))).to.eql(['src/evict.md'])
    expect((await route(owner, { goal: question, also })).files?.[0].path).to.equal('src/evict.md')
  })

  it('do not answer a question on a subject that memory lacks, though one of them hits on something', async () => {
    const { owner } = project
    expect((await ask(owner, { question: 'upload limit' })).status).to.equal('answered')
    const kafka = { question: 'how big may a kafka record be?', also: ['kafka record size', 'upload limit'] }
    expect((await ask(owner, kafka)).status).to.equal('nothing')
  })

  it('are at most four, not counting blanks and repeats', async () => {
    const code = (error: KnosError) => error.code
    const asked = (...wordings: string[]) =>
      ask(project.owner, { question, also: wordings }).then(() => 'ok', code)
    expect(await asked('a', 'b', 'c', 'd', ' d', '', question)).to.equal('ok')
    expect(await asked('a', 'b', 'c', 'd', 'e')).to.equal('too_large')
  })

  it('are suggested after a weak or empty result, unless they were sent', async () => {
    await remember(project.owner, { fact: 'Pecans are roasted by hand' })
    const suggests = async (input: Record<string, unknown>) =>
      (await searchTool.call(project.agent, input)).text.includes('`also`')
    expect(await suggests({ query: 'upload limit' })).to.equal(false)
    expect(await suggests({ query: 'upload limit for roasted pecans' })).to.equal(true)
    expect(await suggests({ query: question })).to.equal(true)
    expect(await suggests({ query: question, also: 'kafka' })).to.equal(false)
  })

  it('are no way around a claim', async () => {
    await claim(asAgent(project.owner, 'other'), { topic: 'evict stale walnuts' })
    expect((await ask(project.agent, { question, also })).status).to.equal('withheld')
  })

  describe('put to a teammate', () => {
    async function askTeammate() {
      const { address, context } = scratchTeammate()
      await share(project.owner, { folders: ['src'], reader: address })
      const serving = await serve(project.owner, { port: 0 })
      try {
        await join(context, { url: serving.url, owner: serving.owner, name: 'ada' })
        return await ask(context, { question, also, from: 'ada' })
      } finally {
        await serving.close()
      }
    }

    it('go in one audited request', async () => {
      const reply = await askTeammate()
      expect([pathsOf(reply), reply.receipts?.length]).to.eql([['src/evict.md'], 1])
    })

    it('go one by one to a server that does not know the argument', async () => {
      const { call } = searchTool
      searchTool.call = defineTool({
        ...searchTool,
        input: { query: text(''), limit: optionalNumber() },
        run: (context, input) => call(context, input),
      }).call
      const reply = await askTeammate().finally(() => Object.assign(searchTool, { call }))
      expect([pathsOf(reply), reply.receipts?.length]).to.eql([['src/evict.md'], 3])
    })
  })
})
