import { expect } from 'chai'
import { knos } from '../support/cli'
import { MARKUP, region, sees, sharedView } from './browser'
import { type BrowserTeam, startTeam } from './team'

describe("Teammates' work", () => {
  let team: BrowserTeam
  const open = sharedView(async () => {
    team = await startTeam()
    const { lead, ann } = team
    const { inTeam } = await lead.remember('Refunds take three days', { paths: ['docs/guide.md'] })
    await ann.correct(inTeam, `Refunds take five days ${MARKUP}`)
    await ann.claim(`ledger ${MARKUP}`, ['docs/guide.md'])
    ann.repo.commit(`Sell pistachios ${MARKUP}`, { 'lib/nuts.js': `// pistachios ${MARKUP}\n` })
    await ann.remember('Invoices are numbered by year')
    return lead
  })
  after(() => team.stop())

  it('lists a claim with who holds it, and with no way to release it here', async () => {
    const { page, place } = await open('now')
    await sees(region(page, 'Claims'), `ledger ${MARKUP}`, /held by ann/, 'docs/guide.md', /min left/)
    expect(await region(page, 'Claims').getByRole('button').count()).to.equal(0)
    const { stderr } = await knos(place, 'claim', 'guide', '--path', 'docs/guide.md')
    expect(stderr).to.include('release it on their machine').and.not.include('knos done')
  })

  it('shows a correction beside the fact that it disputes, and who holds its file', async () => {
    const { page } = await open('search?q=refunds')
    const detail = region(page, 'Detail')
    await sees(page.locator('.item').first(), `five days ${MARKUP}`, 'from ann', 'correction', 'unreviewed')
    await sees(region(page, 'It corrects'), 'three days')
    expect(await detail.getByRole('button', { name: 'Archive' }).count()).to.equal(0)
    await page.locator('.item', { hasText: 'three days' }).click()
    await sees(region(page, 'The correction'), `five days ${MARKUP}`)
    await sees(detail, /^disputed$/, /Held by ann/, 'Archive')
    await sees(page.locator('.list .note'), `ledger ${MARKUP}`)
    await detail.locator('.note a').click()
    await sees(page.locator('.detail-only .passage'), `five days ${MARKUP}`)
  })

  it("opens a commit and a file that only a teammate's clone has, and asks the team alone", async () => {
    const { page } = await open('search?q=pistachios')
    for (const text of [`Sell pistachios ${MARKUP}`, `// pistachios ${MARKUP}`]) {
      await page.locator('.item', { hasText: text }).click()
      await sees(region(page, 'Detail'), text, 'from ann')
    }
    await page.getByLabel('From', { exact: true }).selectOption('Only acme')
    await sees(page.locator('.list'), "Quoted from a teammate's memory", 'from ann')
  })

  it('says that the hub did not answer, beside the local answers', async () => {
    const { page } = await open('search?q=pistachios')
    await sees(region(page, 'Detail'), 'from ann')
    await team.stop()
    await page.locator('.item:not([aria-current])').first().click()
    await sees(region(page, 'Detail'), 'acme did not answer', 'pistachios')
    await page.getByRole('searchbox').fill('refunds')
    await page.keyboard.press('Enter')
    await sees(page.locator('.list'), 'acme did not answer, and may know more.', 'three days')
  })
})
