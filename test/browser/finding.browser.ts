import { join } from 'node:path'
import { expect } from 'chai'
import type { Page } from 'playwright-core'
import { point } from '../../src/actions/point'
import { remember } from '../../src/actions/remember'
import { scratchProject } from '../support/project'
import { writeClaudeSession } from '../support/sessions'
import { callsTo, focused, press, region, sees, sharedView } from './browser'

const NARROW = { viewport: { width: 375, height: 600 } }
const step = (n: number) => `  step(${n}, 'one of many that fill the file')`
/** Two chunks with blank lines between them. The second has one word of a question early, and all of them late. */
const LONG_FILE = [
  ...Array.from({ length: 35 }, (_, n) => step(n)),
  '',
  '',
  'the pecan is named here',
  ...Array.from({ length: 40 }, (_, n) =>
    n === 30 ? '  roast the pecan slowly' : `  more(${n}, 'which fill the chunk')`,
  ),
].join('\n')
const MANY = Object.fromEntries(Array.from({ length: 11 }, (_, n) => [`many/part${n + 10}.txt`, 'Part.\n']))

async function project() {
  const made = scratchProject({ 'lib/oven.txt': LONG_FILE, 'lib/old.txt': 'Old.\n' })
  const { repo, machine, owner } = made
  repo.commit('Stock walnuts in winter', { 'lib/stock.txt': 'One.\n' }, '2026-02-10T12:00:00Z')
  // In Los Angeles this is the evening of 1 March.
  repo.commit('Price walnuts by weight', { 'docs/prices.txt': 'Two.\n' }, '2026-03-02T03:00:00Z')
  repo.commit('Ship walnuts abroad', { 'lib/stock.txt': 'Three.\n' }, '2026-03-20T12:00:00Z')
  repo.commit('Tidy up', { 'lib/old.txt': null })
  repo.commit('Split the catalogue', MANY)
  repo.git('revert', '--no-edit', repo.commit('Sell cashews', { 'nuts.txt': 'Four.\n' }))
  repo.git('switch', '-qc', 'almonds')
  repo.commit('Try almonds', { 'nuts.txt': 'Five.\n' })
  repo.git('switch', '-q', 'main')
  writeClaudeSession(machine.home, {
    directory: repo.root,
    beats: [
      { person: 'How long should the session timeout be?' },
      { edit: join(repo.root, 'lib/stock.txt') },
      { assistant: 'I propose a session timeout of 30 minutes. Shall I set that?' },
      { person: 'No, leave it alone.' },
      { assistant: 'Understood.' },
    ],
  })
  await point(owner)
  await remember(owner, { fact: 'Hazelnuts keep for a year', evidence: ['docs/prices.txt:1'] })
  repo.write({ 'docs/prices.txt': 'Changed.\n' })
  return made
}

/** Waits for the list to hold just these commits. */
async function listsCommits(page: Page, ...subjects: string[]) {
  await page
    .locator('.list:not([aria-busy]) .group', { hasText: new RegExp(`^${subjects.length} `) })
    .waitFor()
  expect(await page.locator('.item > span > .subject').allTextContents()).to.have.members(subjects)
}

describe('Finding and reading', () => {
  const open = sharedView(project)

  it('narrows by path and by a start date, and keeps both in the link', async () => {
    const { page } = await open('search?q=walnuts&source=commit')
    await page.getByLabel('Path').pressSequentially('lib')
    await page.keyboard.press('Enter')
    await listsCommits(page, 'Stock walnuts in winter', 'Ship walnuts abroad')
    await page.getByLabel('Since').selectOption('From a date…')
    await page.getByLabel('Start date').fill('2026-03-01')
    await listsCommits(page, 'Ship walnuts abroad')
    await page.reload()
    await listsCommits(page, 'Ship walnuts abroad')
  })

  it("ends As of with the person's own day, and counts Since back from it", async () => {
    const { page } = await open('search?q=walnuts&source=commit&asOf=2026-03-01', {
      timezoneId: 'America/Los_Angeles',
    })
    await listsCommits(page, 'Stock walnuts in winter', 'Price walnuts by weight')
    await sees(page.locator('.list'), 'Mar 1, 2026')
    await page.getByLabel('Since').selectOption('Past week')
    await listsCommits(page, 'Price walnuts by weight')
  })

  it('takes a typed date as one step, and one question', async () => {
    const { page } = await open('search?q=walnuts&source=commit', { locale: 'en-US' })
    await sees(page, 'Ship walnuts abroad')
    const [asked, entries] = [callsTo(page, 'ask'), await page.evaluate<number>('history.length')]
    await page.getByLabel('As of').pressSequentially('02152026')
    await listsCommits(page, 'Stock walnuts in winter')
    expect([asked.length, await page.evaluate('history.length')]).to.eql([1, entries + 1])
  })

  it('opens code at the lines that were quoted, under the same line number', async () => {
    const { page } = await open('search?q=roast+pecan+slowly', { viewport: { width: 1280, height: 480 } })
    const detail = region(page, 'Detail')
    const line = detail.locator('.hit', { hasText: 'roast the pecan slowly' })
    const { y = 0 } = (await line.boundingBox()) ?? {}
    expect(y).to.be.within(150, 450)
    expect(await line.getAttribute('data-line')).to.equal('69')
    await sees(page.locator('.list [data-number="69"]'), 'roast')
    const cited = await page.locator('.item .citation b').first().textContent()
    expect(await detail.locator('.citation b').textContent())
      .to.equal(cited)
      .and.not.equal('lib/oven.txt:38')
  })

  it('reads a file with every line, blank ones too', async () => {
    const { page } = await open('search?id=lib/oven.txt')
    await sees(page, 'roast the pecan slowly')
    const lines = await page.locator('.lines > div').allTextContents()
    expect(lines.map((line) => line.trimEnd())).to.eql(LONG_FILE.split('\n'))
  })

  it('lets the keyboard into the chosen answer, and out again', async () => {
    const { page } = await open('search?q=walnuts&source=commit')
    const first = page.locator('.item').first()
    for (const key of ['Enter', 'Tab']) {
      await first.press(key)
      expect(await focused(page), key).to.equal('Detail')
      await page.keyboard.press('Escape')
      expect(await focused(page), key).to.equal(await first.textContent())
    }
  })

  it("in a narrow window, has the browser's Back stop at the list", async () => {
    const { page } = await open('search?q=walnuts&source=commit', NARROW)
    await page.locator('.item', { hasText: 'Ship walnuts' }).click()
    await sees(region(page, 'Detail'), 'Ship walnuts abroad')
    await page.goBack()
    await sees(page.locator('.list'), 'Stock walnuts in winter')
    await page.goForward()
    await region(page, 'Detail').getByRole('link', { name: 'lib/stock.txt' }).click()
    await page.getByRole('heading', { name: 'stock.txt' }).waitFor()
    await page.goBack()
    await sees(region(page, 'Detail'), 'Ship walnuts abroad')
    await press(page, 'Back')
    await sees(page.locator('.list'), 'Stock walnuts in winter')
  })

  it('goes back from a file to the map, or to Search if it was opened by its link', async () => {
    const { page } = await open('search?id=lib/stock.txt', NARROW)
    await press(page, 'Back')
    await sees(page, 'Ask about shop')
    await page.goto(page.url().replace(/#.*/, '#map?path=lib/stock.txt'))
    await page.getByRole('link', { name: 'Read' }).click()
    await press(page, 'Back')
    await page.getByRole('heading', { name: 'stock.txt' }).waitFor()
  })

  it('shows reverts, branches, earlier turns, evidence and warnings', async () => {
    const { page } = await open('search?q=sell+cashews')
    const ask = async (question: string) => {
      await page.getByRole('searchbox').fill(question)
      await page.keyboard.press('Enter')
    }
    await sees(page.locator('.list'), /^reverted$/, 'Reverted by')
    await page.locator('.item', { hasText: 'Reverted by' }).click()
    await sees(region(page, 'Reverted by'), 'This reverts commit')
    await ask('almonds')
    await sees(region(page, 'Detail'), 'on almonds')
    await ask('session timeout')
    await sees(page.locator('.item').first(), 'No, leave it alone.', 'Earlier, and may no longer hold')
    await sees(region(page, 'Earlier, and may no longer hold'), '30 minutes')
    await ask('hazelnuts')
    await sees(region(page, 'Detail'), 'Evidence: docs/prices.txt:1', 'May be out of date')
  })

  it('leads from a file on the map to its commits', async () => {
    const { page } = await open('map?path=lib/stock.txt')
    await page.getByRole('link', { name: 'Commits' }).click()
    await listsCommits(page, 'Stock walnuts in winter', 'Ship walnuts abroad')
    await sees(region(page, 'Detail'), 'Ship walnuts abroad')
    await page.getByLabel('As of').fill('2026-03-01')
    await listsCommits(page, 'Stock walnuts in winter')
  })

  it('says that a deleted file is not on the map, and still has its commits', async () => {
    const { page } = await open('search?q=tidy')
    await page.getByRole('link', { name: 'lib/old.txt' }).click()
    await sees(page.locator('aside'), 'lib/old.txt', 'Not on the map')
    await page.getByRole('link', { name: 'Commits' }).click()
    await listsCommits(page, 'Start the project', 'Tidy up')
  })

  it('opens the rest of a long list of paths', async () => {
    const { page } = await open('search?q=catalogue')
    await press(page, 'and 3 more')
    expect(await focused(page)).to.equal('many/part18.txt')
    await page.getByRole('link', { name: 'many/part20.txt' }).click()
    await page.getByRole('heading', { name: 'part20.txt' }).waitFor()
  })
})
