import { expect } from 'chai'
import { checkoutOf, requireOwner } from '../../src/access/admit'
import type { Context } from '../../src/access/context'
import { teammateScope } from '../../src/access/scopes'
import { remember } from '../../src/actions/remember'
import { Matcher } from '../../src/store/memory/match'
import { passagesBySeq } from '../../src/store/memory/read-passages'
import { scratchProject } from '../support/project'

/** What a grant of `lib` shows of a project with these facts, each on its folder. */
async function sliceWith(facts: Record<string, string>) {
  const context: Context = scratchProject({ 'lib/a.js': '\n', 'docs/a.md': '\n' }).owner
  requireOwner(context, 'test')
  for (const [fact, path] of Object.entries(facts)) await remember(context, { fact, paths: [path] })
  return teammateScope(checkoutOf(context), [
    { folder: 'lib', branch: 'main', commits: 'strict', sessions: false },
  ])
}

describe('matching several slices', () => {
  it('takes the best visible passages of them all, best first, whichever slice has them', async () => {
    const slices = [
      await sliceWith({ 'Buy a walnut.': 'lib', 'Hide the walnut, pecan and almond.': 'docs' }),
      await sliceWith({ 'Sell a walnut, pecan or almond.': 'lib', 'Crack a walnut.': 'lib' }),
      await sliceWith({ 'Roast a walnut or pecan.': 'lib' }),
    ]
    const wanted = ['walnut', 'pecan', 'almond'].map((term) => ({ term, share: 1 }))
    const best = (count: number) =>
      new Matcher(slices)
        .match(wanted, { count })
        .hits.map(({ scope, seq }) => passagesBySeq(scope, [seq])[0].text.split(' ')[0])
    expect(best(2)).to.deep.equal(['Sell', 'Roast'])
    expect(best(10)).to.deep.equal(['Sell', 'Roast', 'Buy', 'Crack'])
  })
})
