import { expect } from 'chai'
import type { Page } from 'playwright-core'
import type { Context } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { listFacts } from '../../src/actions/facts/list-facts'
import { remember } from '../../src/actions/remember'
import { scratchProject } from '../support/project'
import { MARKUP, openView, press, region, sees } from './browser'

const FILES = { 'src/queue.txt': 'Retry three times.\n' }
const current = async (owner: Context) => (await listFacts(owner)).facts.map(({ text }) => text)
const lens = (page: Page, name: string) => page.getByRole('radio', { name })

describe('Facts', () => {
  it('adds, corrects, archives and restores a fact, and keeps each step in its timeline', async () => {
    const { place, owner } = scratchProject(FILES)
    const { page } = await openView(place, 'facts')
    const dialog = page.getByRole('dialog')
    await sees(page, 'No facts yet')
    await page.keyboard.press('n')
    await page.keyboard.type(`Jobs retry three times ${MARKUP}`)
    await dialog.getByLabel('About').fill('retries')
    await dialog.getByLabel('Evidence').fill('src/absent.txt')
    await press(dialog, 'Save')
    await sees(dialog.getByRole('alert'), 'is not in memory')
    await dialog.getByLabel('Evidence').fill('src/queue.txt')
    await press(dialog, 'Save')
    await page.getByRole('heading', { name: 'retries' }).waitFor()
    await sees(region(page, 'Evidence'), 'src/queue.txt')

    await press(page, 'Correct…')
    await dialog.getByLabel('Fact', { exact: true }).fill('Failed jobs get five attempts')
    await press(dialog, 'Save')
    await sees(region(page, 'Timeline'), MARKUP, 'Superseded by owner', 'five attempts')
    expect(await current(owner)).to.eql(['Failed jobs get five attempts'])

    await press(page, 'Archive')
    await lens(page, 'Archived 2').waitFor()
    expect(await current(owner)).to.eql([])
    await press(page, 'Restore')
    await sees(region(page, 'Timeline'), 'Archived by owner', 'Restored')
    expect(await current(owner)).to.eql(['Failed jobs get five attempts'])
  })

  it('settles a conflict for either fact, or for both', async () => {
    const { place, owner, agent } = scratchProject(FILES)
    const [older, newer] = ['The acceptance tests use supertest.', 'The acceptance tests use undici.']
    for (const fact of [older, newer]) await remember(agent, { fact })
    const { page } = await openView(place, 'facts?lens=conflicting')
    await sees(region(page, 'May conflict with'), newer)
    await press(page, 'Keep this one instead')
    await lens(page, 'Conflicting 0').waitFor()
    expect(await current(owner)).to.eql([newer])

    await press(page, 'Undo')
    await press(page, 'Both are true')
    await sees(page, 'Nothing was retired')
    await lens(page, 'Conflicting 0').waitFor()
    expect(await current(owner)).to.eql([older, newer])
  })

  it('has lenses for what is stale and what was never read, and confirms a stale fact', async () => {
    const { place, repo, agent } = scratchProject(FILES)
    await remember(agent, { fact: 'Jobs get three attempts', evidence: ['src/queue.txt'] })
    await remember(agent, { fact: 'Releases go out on Tuesdays' })
    await ask(agent, { question: 'attempts' })
    repo.commit('Retry more', { 'src/queue.txt': 'Retry three times, slowly.\n' })
    const { page } = await openView(place, 'facts')

    await lens(page, 'Never read 1').check()
    expect(await page.locator('.item .excerpt').allTextContents()).to.eql(['Releases go out on Tuesdays'])
    await lens(page, 'Stale 1').check()
    await sees(region(page, 'Detail'), 'Jobs get three attempts', 'May be out of date')
    await press(page, 'Correct…')
    await press(page, 'Save')
    await lens(page, 'Stale 0').waitFor()
    await lens(page, 'Current 2').waitFor()
  })

  it("approves an agent's fact, and links only to web pages", async () => {
    const { place, owner, agent } = scratchProject(FILES)
    const evidence = ['https://example.com/design', 'javascript://%0Awindow.parsed=true']
    await remember(agent, { fact: 'Jobs get three attempts', paths: ['src'], evidence })
    const { page } = await openView(place, 'facts')
    await press(page, 'Approve')
    await sees(page, 'Take back')
    expect((await listFacts(owner)).facts[0]?.approved).to.equal(true)
    await sees(region(page, 'Evidence'), ...evidence)
    expect(await region(page, 'Evidence').locator('[href]').allTextContents()).to.eql([evidence[0]])
  })
})
