import { expect } from 'chai'
import { knos, knosJson } from '../support/cli'
import { scratchProject } from '../support/project'

describe('knos brief', () => {
  it('prints claims and constraints, and says when the budget cuts them or is no number', async () => {
    const { place } = scratchProject()
    await knosJson(place, 'remember', 'Never edit an invoice', '--kind', 'constraint')
    await knosJson(place, 'claim', 'billing rewrite')
    expect((await knos(place, 'brief')).stdout).to.match(
      /"billing rewrite" is held by you.*Standing constraints:\n- Never edit an invoice/s,
    )
    expect((await knosJson(place, 'brief')).constraints[0].text).to.equal('Never edit an invoice')

    const short = await knos(place, 'brief', '--budget', '40')
    expect(short.stdout).not.to.include('invoice')
    expect(short.stderr).to.include('Raise --budget')
    const bad = await knos(place, 'brief', '--budget', 'lots')
    expect([bad.code, bad.stderr.includes('whole number')]).to.deep.equal([1, true])
  })
})
