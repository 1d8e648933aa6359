import { expect } from 'chai'
import { checkFacts } from '../../src/actions/facts/check-facts'
import { listFacts } from '../../src/actions/facts/list-facts'
import { tell } from '../hub/world'
import { failsWith } from '../support/rejection'
import { MARKUP, press, region, sees, sharedView } from './browser'
import { type BrowserTeam, startTeam } from './team'

describe("Facts, with a team's", () => {
  let team: BrowserTeam
  let theirs: string
  const open = sharedView(async () => {
    team = await startTeam()
    const { ann, lead } = team
    const named = { ...ann.agent, caller: { kind: 'agent', agent: { id: 'x', name: MARKUP } } } as const
    theirs = (await tell(ann, `The ledger closes monthly ${MARKUP}`, { paths: ['docs'] }, named)).inTeam
    const mine = await lead.remember('Bodies are sent as they are', { paths: ['lib'] })
    await ann.correct(mine.inTeam, 'Buffers get encoded first')
    return lead
  })
  after(() => team?.stop())

  const seenByAnn = async (words: string) =>
    (await listFacts(team.ann.owner, { from: 'acme' })).facts.find(({ text }) => text.includes(words))

  it("opens a teammate's fact as text, and sends the team a correction of it", async () => {
    const { page } = await open(`facts?id=${theirs}`)
    const detail = region(page, 'Detail')
    await sees(detail, `The ledger closes monthly ${MARKUP}`, `ann's ${MARKUP}`, 'no person has approved it')
    await page.getByRole('radio', { name: 'Teammates 2' }).waitFor()
    await press(page, 'Correct…')
    await page.getByLabel('Fact', { exact: true }).fill('Accounts are settled every week')
    await press(page, 'Save')
    await sees(region(page, 'Corrects'), 'The ledger closes monthly')
    await sees(detail, 'Shared with acme')
    expect((await seenByAnn('ledger'))?.disputedBy).to.eql([(await seenByAnn('Accounts'))?.id])
  })

  it("shows a teammate's correction on one's own fact, which can be answered or accepted", async () => {
    const { page } = await open('facts?lens=conflicting')
    await page.locator('.item', { hasText: 'Bodies are sent' }).click()
    await sees(region(page, 'Corrected by'), 'Buffers get encoded first', "ann's codex")
    await press(page, 'Stand by mine')
    await sees(region(page, 'Corrects'), 'Buffers get encoded first')

    await team.ann.remember('Buffers get encoded first', { paths: ['lib'] })
    await page.reload()
    await press(page, 'Accept, and archive mine')
    await sees(page, 'Archived. It is out of every answer.')
    expect(await seenByAnn('Bodies')).to.equal(undefined)
    expect(await seenByAnn('Buffers')).not.to.have.property('disputedBy')
  })

  it("names the team whose hub is down, and still lists this machine's facts", async () => {
    await team.lead.remember('Walnuts ship on Fridays')
    await team.stop()
    const { page } = await open('facts')
    await sees(page, "acme's facts are missing", "acme's hub did not answer", 'Walnuts ship on Fridays')
    const { message } = await failsWith('unreachable', checkFacts(team.ann.owner, { from: 'acme' }))
    expect(message).to.include("acme's hub")
  })
})
