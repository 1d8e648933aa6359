import { expect } from 'chai'
import type { Page } from 'playwright-core'
import { claim } from '../../src/actions/claim'
import { remember } from '../../src/actions/remember'
import { share } from '../../src/actions/sharing/share'
import { scratchProject } from '../support/project'
import { openView, press, region, sees } from './browser'
import { IN_FIREFOX } from './launch'

const VIEWS = ['Search', 'Now', 'Facts', 'Sessions', 'Map', 'Sharing', 'Team']
const LONG = `src/${'long'.repeat(30)}`

async function project() {
  const made = scratchProject({ [`${LONG}/queue.txt`]: 'Jobs.\n' })
  await remember(made.owner, { fact: 'Jobs live in Postgres', paths: [LONG] })
  await remember(made.owner, { fact: 'Stuck jobs page whoever is on call', paths: [LONG] })
  await claim(made.agent, { topic: 'queue migration', paths: [LONG] })
  return made
}

async function goTo(page: Page, name: string) {
  await page.keyboard.press('Escape')
  await page.keyboard.press(String(VIEWS.indexOf(name) + 1))
  await page.getByRole('main', { name }).waitFor()
  await page.locator('[aria-busy]').first().waitFor({ state: 'detached' })
}

describe('The page', () => {
  it('works by keyboard alone', async () => {
    const { page } = await openView((await project()).place, 'now')
    await page.keyboard.press('?')
    await page.getByRole('dialog', { name: 'Keys' }).waitFor()
    await goTo(page, 'Facts')
    await page.keyboard.press('j')
    await page.keyboard.press('ArrowDown')
    await sees(page.locator('.statement'), 'Stuck jobs')
    await page.keyboard.type('/postgres')
    await sees(page.locator('.statement'), 'Jobs live in Postgres')
    await goTo(page, 'Search')
    await page.keyboard.type('call 3\n')
    await sees(page.locator('.list'), 'Stuck jobs')
  })

  it('follows the system into the dark, until it is told otherwise', async function () {
    // Its driver cannot set the system's colour scheme.
    if (IN_FIREFOX) this.skip()
    const { page } = await openView(scratchProject().place, 'map', { colorScheme: 'dark' })
    const red = async () =>
      Number(/\d+/.exec(await page.evaluate<string>('getComputedStyle(document.body).backgroundColor')))
    expect(await red()).to.be.below(50)
    await press(page, 'Theme')
    await page.reload()
    await page.locator('main > *').waitFor()
    expect(await red()).to.be.above(200)
  })

  it('fits a narrow window, where a list and its detail take turns', async () => {
    const { place, owner } = await project()
    await share(owner, { folders: [LONG], reader: '0x70997970C51812dc3A010C7d01b50e0d17dc79C8' })
    const { page } = await openView(place, 'search?q=postgres', { viewport: { width: 340, height: 700 } })
    await page.locator('.item').first().click()
    await sees(region(page, 'Detail'), 'Jobs live in Postgres')
    expect(await page.locator('.list').isVisible()).to.equal(false)
    await page.keyboard.press('Escape')
    expect(await region(page, 'Detail').isVisible()).to.equal(false)

    const tooWide = `[...document.querySelectorAll('html, .sidebar, .sidebar nav, main, main > *, .list')]
      .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className || each.tagName)`
    for (const name of VIEWS) {
      await goTo(page, name)
      expect(await page.evaluate(tooWide), name).to.eql([])
    }
  })
})
