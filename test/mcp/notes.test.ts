import { expect } from 'chai'
import { claim } from '../../src/actions/claim'
import { QUOTED } from '../../src/mcp/tool'
import { TOOLS } from '../../src/mcp/tools'
import { type Agent, connectAgent } from '../support/mcp'
import { asAgent, scratchProject } from '../support/project'

describe('what a tool tells the model, in its text and in its data alike', () => {
  const manyFiles = Object.fromEntries(Array.from({ length: 300 }, (_, at) => [`many/${at}.txt`, 'x\n']))
  let agent: Agent

  async function notesOf(tool: string, input: object = {}): Promise<string[]> {
    const { text, data } = await agent.call(tool, input)
    expect(data.error, text).to.equal(undefined)
    if (data.message) expect(text).to.include(data.message)
    if (data.note) expect(text).to.include(data.note)
    expect(text.includes(QUOTED), text).to.equal(JSON.stringify(data).includes(QUOTED))
    return data.note?.split('\n') ?? []
  }

  before(async () => {
    const project = scratchProject({
      'README.md': 'Marmalade is boiled twice.\n',
      'jars/labels.md': 'Marmalade is dated by hand.\n',
      'long.md': 'A line of the log.\n'.repeat(5000),
      ...manyFiles,
    })
    await claim(asAgent(project.owner, 'rival'), { topic: 'glassware', paths: ['jars'] })
    agent = await connectAgent(project.agent)
    await agent.call('remember', { fact: 'Oranges come from Seville', kind: 'decision', key: 'fruit' })
  })

  for (const [tool, input] of [
    ['search', { query: 'boiled twice' }],
    ['read', { ref: 'README.md' }],
    ['about', { thing: 'README.md' }],
    ['route', { goal: 'boiled twice' }],
    ['brief', {}],
    ['remember', { fact: 'Oranges come from Valencia', key: 'fruit' }],
  ] as const)
    it(`labels what ${tool} quotes`, async () => {
      expect(await notesOf(tool, input)).to.include(QUOTED)
    })

  it('says what to do about a claim, a long file, a long list and a small budget', async () => {
    const hintOf = async (tool: string, input: object) => (await notesOf(tool, input)).at(-1)
    expect(await notesOf('claim', { topic: 'glassware' })).to.eql([
      QUOTED,
      'Work on something else, or claim again with `override` and your reason.',
    ])
    expect(await hintOf('search', { query: 'marmalade' })).to.match(
      /^"glassware" is held by .* Do not edit what it covers/,
    )
    expect(await hintOf('read', { ref: 'long.md' })).to.match(/^More: read long.md:\d+/)
    expect(await hintOf('about', { thing: 'many' })).to.match(/^Long lists were cut/)
    expect(await hintOf('brief', { budget: 40 })).to.equal('More: raise `budget`.')
    expect(await hintOf('done', { topic: 'glassware' })).to.equal('You hold no such claim.')
  })

  it('puts the notes of a long result first, where no host cuts them off', async () => {
    const { text, data } = await agent.call('read', { ref: 'long.md' })
    expect(text.slice(0, 100)).to.include(data.note)
    expect(Object.keys(data)[0]).to.equal('note')
  })

  it('adds nothing to a result that quotes nobody and needs no hint', async () => {
    const { id } = (await agent.call('remember', { fact: 'Sugar is weighed warm' })).data
    expect(await notesOf('search', { query: 'kubernetes', also: ['container cluster'] })).to.eql([])
    expect(await notesOf('remember', { fact: 'Lids are scalded' })).to.eql([])
    expect(await notesOf('forget', { id })).to.eql([])
    expect(await notesOf('claim', { topic: 'pectin' })).to.eql([])
    expect(await notesOf('done')).to.eql([])
  })

  it("gives every tool's error with its hint", async () => {
    for (const { name } of TOOLS) {
      const { text, data } = await agent.call(name, { nonsense: 1 })
      expect(text).to.equal(`${data.error.message} ${data.error.hint}`)
    }
  })
})
