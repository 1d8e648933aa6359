import { join } from 'node:path'
import { expect } from 'chai'
import { point } from '../../src/actions/point'
import { scratchProject, textsOf } from '../support/project'
import { writeClaudeSession } from '../support/sessions'
import { MARKUP, openView, press, region, sees, sharedView } from './browser'

async function project() {
  const made = scratchProject({
    'src/queue.txt': 'Workers poll.\nThe Redis queue is gone.\nRetries back off.\n',
  })
  writeClaudeSession(made.machine.home, {
    directory: made.repo.root,
    at: '2026-03-01T09:00:00Z',
    beats: [
      { person: 'Can we manage with one datastore?' },
      { edit: join(made.repo.root, 'src/jobs.txt') },
      { assistant: 'Yes, once Redis is out of the picture.' },
    ],
  })
  made.repo.commit('Drop Redis for Postgres', { 'src/jobs.txt': 'Jobs.\n' }, '2026-03-01T09:30:00Z')
  await point(made.owner)
  return made
}

describe('Search', () => {
  const open = sharedView(project)

  it('cites answers, marks the match, and shows the lines and turns around one', async () => {
    const { page } = await open('search')
    await sees(page, 'Ask about shop')
    await page.keyboard.type('redis\n')
    await sees(page.locator('.list'), 'Drop Redis for Postgres', 'src/queue.txt:1', 'claude-code')
    expect(new Set(await page.locator('.list mark').allTextContents())).to.have.keys('Redis')

    await page.getByRole('radio', { name: 'Files' }).check()
    await sees(region(page, 'Detail').locator('[data-line="3"]'), 'Retries back off.')
    await page.getByRole('radio', { name: 'Sessions' }).check()
    await sees(region(page, 'Detail'), 'Can we manage with one datastore?', 'The commit that followed')
  })

  it('filters by date, and goes back to the answers before', async () => {
    const { page } = await open('search?q=redis&source=commit')
    await sees(page, 'Drop Redis for Postgres')
    await page.getByLabel('As of').fill('2026-02-01')
    await sees(page, 'Nothing in memory answers that', 'Widen the source, the path or the dates.')
    await page.goBack()
    await sees(page, 'Drop Redis for Postgres')
    await page.getByLabel('Since').selectOption('Past day')
    await sees(page, 'Nothing in memory answers that')
  })

  it('archives an answer, and takes that back', async () => {
    const { place, agent } = await project()
    const { page } = await openView(place, 'search?q=retries')
    await press(page, 'Archive')
    await sees(page, 'Nothing in memory answers that')
    expect(await textsOf(agent, 'retries')).to.eql([])
    await press(page, 'Undo')
    await sees(page.locator('.list'), 'src/queue.txt:1')
  })

  it('shows markup in a passage and in a file name as text', async () => {
    const { place, repo } = scratchProject()
    const script = '<script>window.parsed=true</script>'
    repo.commit(`Add the banner ${MARKUP}`, { [`${MARKUP}.html`]: `${script} banner\n` })
    const { page } = await openView(place, 'search?q=banner')
    await sees(page.locator('.list'), `Add the banner ${MARKUP}`, `${MARKUP}.html:1`)
    await page.locator('.item', { hasText: script }).click()
    await sees(region(page, 'Detail'), script)
    await region(page, 'Detail')
      .getByRole('link', { name: `${MARKUP}.html` })
      .click()
    await page.getByRole('heading', { name: `${MARKUP}.html` }).waitFor()
  })
})
