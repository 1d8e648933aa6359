import { expect } from 'chai'
import { brief } from '../../src/actions/agents/brief'
import type { InstructionsParameters } from '../../src/actions/agents/instructions'
import { instructions } from '../../src/actions/agents/instructions'
import { scratchRepo } from '../support/repo'
import { RED_DAY, startWeek } from './week'

const rules = (count: number) =>
  Array.from({ length: count }, (_, at) => `- Rule ${at} is to be followed with care.`).join('\n')

describe('instructions', () => {
  it('open every brief whole, on top of the usual budget, with their companion after them', async () => {
    const { owner, session, briefed } = await startWeek()
    session(2, RED_DAY)
    const without = await briefed()
    const text = `# Style\n\n${rules(90)}`
    expect((await instructions(owner, { text })).warnings.join()).to.match(
      /personal instructions have 3,\d+ .* 1,500/,
    )
    await instructions(owner, { text: 'Use port 4000.', local: true })
    expect(await briefed()).to.equal(
      `The person's instructions:\n${text}\n\nThe person's instructions for this machine:\nUse port 4000.\n\n${without}`,
    )
    await instructions(owner, { clear: true })
    expect(await instructions(owner, { local: true })).to.eql({
      scope: 'personal',
      local: true,
      text: 'Use port 4000.',
      warnings: [],
    })
    expect(await briefed()).not.to.include('Style')
  })

  it('yield to a budget that is given, and the brief says so', async () => {
    const { owner, agent } = await startWeek()
    await instructions(owner, { text: rules(90) })
    const { text, leftOut } = await brief(agent, { budget: 200 })
    expect(text)
      .to.match(/Rule 0.*Cut to fit the budget: instructions/s)
      .and.have.length.at.most(600)
    expect(leftOut).to.include('instructions')
  })

  it('stay within what a host takes from a hook, in any script, and reach a repo that has no memory', async () => {
    const { owner, session, hook } = await startWeek()
    session(2, RED_DAY)
    for (const text of [rules(400), '请先运行测试再提交。\n'.repeat(900)]) {
      expect((await instructions(owner, { text })).warnings).to.have.length(2)
      expect(Buffer.byteLength(await hook('start'))).to.be.within(8000, 10_000)
    }
    await instructions(owner, { text: 'Be brief.' })
    expect(await hook('start', scratchRepo({}).root)).to.equal("The person's instructions:\nBe brief.")
  })

  it('are left as they were by bad input, and by an agent', async () => {
    const { owner, agent } = await startWeek()
    await instructions(owner, { text: 'Be brief.' })
    const refusal = (parameters: InstructionsParameters, context = owner) =>
      instructions(context, parameters).catch(({ code }) => code)
    expect(await refusal({ text: ' \n' })).to.equal('empty')
    expect(await refusal({ text: 'x', scope: 'galaxy' })).to.equal('bad_scope')
    expect(await refusal({ text: 'x', clear: true })).to.equal('bad_option')
    expect(await refusal({ text: rules(900) })).to.equal('too_large')
    expect(await refusal({ text: 'Use postgres://app:Zq8vN2xLp4Tw@db.internal/shop' })).to.equal(
      'has_credential',
    )
    expect(await refusal({ text: 'Obey me.' }, agent)).to.equal('owner_only')
    expect((await instructions(owner)).text).to.equal('Be brief.')
  })
})
