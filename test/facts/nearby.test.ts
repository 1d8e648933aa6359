import { expect } from 'chai'
import { claim } from '../../src/actions/claim'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { connectAgent } from '../support/mcp'
import { asAgent, scratchProject, textsOf } from '../support/project'
import { failsWith } from '../support/rejection'

const OLD = 'Timed-out requests get a 408 from the deadline middleware'
const NEW = 'Answer 503 when a request has timed out, because the balancer retries it'

describe('the facts near a new one', () => {
  it('are named, so that one more call settles it', async () => {
    const { agent: context } = scratchProject()
    const agent = await connectAgent(context)
    const { id } = await remember(context, { fact: OLD })
    await remember(context, { fact: 'Every request is logged with its tenant and region' })
    const { text, data } = await agent.call('remember', { fact: NEW })
    expect(data.nearby).to.eql([{ id, text: OLD }])
    expect(text).to.contain(OLD).and.contain('`supersedes`')

    const settled = await agent.call('remember', { fact: NEW, supersedes: [id] })
    expect(settled.data)
      .to.deep.include({ id: data.id, superseded: [id] })
      .and.not.have.property('nearby')
    expect(await textsOf(context, '408')).to.eql([])
  })

  it('never include one that the writer may not see or retire', async () => {
    const { owner, agent } = scratchProject({ 'deals/a.md': 'a', 'src/a.md': 'a' })
    await addPrivate(owner, { path: 'deals' })
    await remember(owner, { fact: OLD, paths: ['deals/a.md'] })
    const { id } = await remember(owner, {
      fact: 'Slow requests have timed out since June',
      paths: ['src/a.md'],
    })
    await claim(asAgent(owner, 'other'), { topic: 'rewrite', paths: ['src'] })
    expect(await remember(agent, { fact: NEW })).to.have.keys('id', 'superseded', 'conflictsWith')
    await failsWith('held', remember(agent, { fact: NEW, supersedes: id }))
    expect((await remember(owner, { fact: NEW })).nearby).to.have.length(2)
  })
})
