import { expect } from 'chai'
import { brief } from '../../src/actions/agents/brief'
import { claim } from '../../src/actions/claim'
import { importFacts } from '../../src/actions/facts/import-facts'
import { forget } from '../../src/actions/forget'
import { remember } from '../../src/actions/remember'
import { savePeer } from '../../src/sharing/machine-database'
import { connectAgent } from '../support/mcp'
import { asAgent, scratchProject } from '../support/project'

describe('the brief', () => {
  it('lists claims, current constraints and the latest decisions first', async () => {
    const { owner, agent, machine } = scratchProject()
    await remember(owner, { fact: 'Prices are whole cents.', kind: 'constraint' })
    await remember(owner, { fact: 'Never force-push.', kind: 'constraint', personal: true })
    await forget(owner, await remember(owner, { fact: 'Tabs are required.', kind: 'constraint' }))
    for (const fact of ['We chose Postgres.', 'Mail goes through a relay.']) {
      machine.advance(1000)
      await remember(owner, { fact, kind: 'decision' })
    }
    await claim(agent, { topic: 'checkout', paths: ['README.md'] })
    const { text, data } = await (await connectAgent(agent)).call('brief')
    expect(text).to.match(/"checkout" is held by you until .*: README.md/)
    expect(text).to.include('whole cents').and.include('force-push').and.not.include('Tabs')
    expect(data.decisions.map((fact: { text: string }) => fact.text)).to.eql([
      'Mail goes through a relay.',
      'We chose Postgres.',
    ])
  })

  it('is the same for an agent whatever is private, marks a held file, and leaves out a held topic', async () => {
    const { owner, agent } = scratchProject()
    await remember(owner, { fact: 'The checkout is frozen.', kind: 'constraint' })
    await remember(owner, { fact: 'Keep the intro short.', kind: 'constraint', paths: ['README.md'] })
    const before = await brief(agent)
    await remember(owner, { fact: 'The port is set here.', kind: 'constraint', paths: ['.env'] })
    expect(await brief(agent)).to.eql(before)
    await claim(asAgent(owner, 'other'), { topic: 'checkout', paths: ['README.md'] })
    const { text, constraints } = await brief(agent)
    expect(constraints).to.have.length(1)
    expect(text).to.match(/Keep the intro short.*on a file held by other/)
    expect((await brief(owner)).constraints).to.have.length(3)
  })

  it('has pitfalls, procedures and state too, and bullets imported under Constraints', async () => {
    const { owner, agent } = scratchProject()
    for (const kind of ['pitfall', 'procedure', 'state'])
      await remember(owner, { fact: `Mind the ${kind}.`, kind })
    await importFacts(owner, { content: '## Constraints\n\n- Prices are whole cents.\n' })
    expect((await brief(agent)).text).to.match(
      /constraints:\n- Prices.*Pitfalls:\n- Mind.*Procedures:\n- Mind.*State:\n- Mind/s,
    )
  })

  it('names the teammates that can be asked', async () => {
    const { agent, machine } = scratchProject()
    const folders = [{ repo: 'billing', path: 'src' }]
    savePeer(machine, { owner: '0x01', name: 'team.base.eth', url: 'http://127.0.0.1:1', folders })
    expect((await brief(agent)).text).to.include('team.base.eth: "billing/src"')
  })

  it('keeps within its budget, with room for every section', async () => {
    const { owner } = scratchProject()
    for (let n = 0; n < 20; n++)
      await remember(owner, { fact: `Rule${n} covers area${n}.`, kind: 'constraint' })
    await remember(owner, { fact: 'We chose Postgres.', kind: 'decision' })
    for (const budget of [1, 30, 150])
      expect((await brief(owner, { budget })).text.length).to.be.at.most(budget * 3)
    expect(await brief(owner, { budget: 150 }))
      .to.include({ truncated: true })
      .and.have.property('decisions')
      .with.length(1)
    expect((await brief(owner, { budget: 150 })).text).to.match(/Cut to fit the budget: constraints.$/)
    expect((await brief(owner)).truncated).to.equal(false)
    expect(await brief(owner, { budget: Number.NaN }).catch(({ code }) => code)).to.equal('bad_budget')
  })
})
