import { expect } from 'chai'
import type { Page } from 'playwright-core'
import type { Context } from '../../src/access/context'
import { ask } from '../../src/actions/ask'
import { correctFact } from '../../src/actions/facts/correct-fact'
import { listFacts } from '../../src/actions/facts/list-facts'
import { forget } from '../../src/actions/forget'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { scratchProject, textsOf } from '../support/project'
import { MARKUP, press, region, sees, sharedView } from './browser'

const numbered = (word: string, count: number) =>
  Array.from({ length: count }, (_, at) => `// ${word} ${at + 1}\n`).join('')
const ETAG = 'exports.etag = function etag(body) {\n  return hash(body, 27)\n}\n'
const FILES = {
  'lib/utils.js': numbered('line', 143) + ETAG,
  'lib/old.js': 'function legacy() {}\n',
  'lib/view.js': 'function lookup() {}\n',
  'lib/pelican.js': `// Pelicans nest here ${MARKUP}\n`,
  'pay/rates.js': 'exports.rate = 3\n',
}

const factWith = async (owner: Context, words: string) =>
  (await listFacts(owner)).facts.find(({ text }) => text.includes(words))

async function correct(page: Page, edit: () => Promise<unknown>, ...said: string[]) {
  await press(page, 'Correct…')
  await edit()
  await press(page, 'Save')
  await sees(page.getByRole('status'), ...said)
}

describe('Facts, looked after', () => {
  let project: ReturnType<typeof scratchProject>
  const open = sharedView(() => {
    project = scratchProject(FILES)
    return project
  })

  /** Writes something, and opens the page at the id that comes of it. */
  async function openAt(write: (made: typeof project) => Promise<{ id: string }>) {
    const { id } = await write(project)
    const made = await open(`facts?id=${id}`)
    await sees(region(made.page, 'Detail'), id)
    return { ...made, dialog: made.page.getByRole('dialog') }
  }

  it('keeps evidence on its code when a stale fact is saved, and lets go of what has gone', async () => {
    const { page, dialog, owner, repo } = await openAt(async ({ owner, repo }) => {
      const evidence = ['lib/utils.js:144-146', 'lib/old.js', 'lookup']
      const written = await remember(owner, { fact: 'Tags are cut short', evidence })
      const utils = numbered('new', 20) + FILES['lib/utils.js'].replace('body, 27', 'body, 32')
      repo.commit('Longer tags', { 'lib/utils.js': utils, 'lib/old.js': null, 'lib/view.js': '// Empty\n' })
      return written
    })
    await sees(region(page, 'Evidence'), 'lib/utils.js:164-166', 'was lib/utils.js:144-146', 'gone')
    await correct(page, () => sees(dialog, 'is now lib/utils.js:164-166', 'lib/old.js is gone'), 'Confirmed')
    const saved = await factWith(owner, 'Tags')
    expect(saved?.evidence).to.eql([{ kind: 'file', ref: 'lib/utils.js:164-166' }])
    expect(saved).not.to.have.property('stale')
    repo.commit('Shorter tags', { 'lib/utils.js': numbered('new', 20) + FILES['lib/utils.js'] })
    expect(await factWith(owner, 'Tags')).to.include({ stale: true })
  })

  it('takes away a path, evidence, key and topic, and changes the kind', async () => {
    const { page, dialog, owner } = await openAt(({ owner }) =>
      remember(owner, {
        fact: 'Otters hold hands',
        kind: 'pitfall',
        about: 'otters',
        key: 'hands',
        paths: ['lib', 'lib/view.js'],
        evidence: ['https://example.com/otters'],
      }),
    )
    const edit = async () => {
      await dialog.getByLabel('Kind').selectOption('fact')
      await dialog.getByLabel('Paths').fill('lib')
      for (const name of ['About', 'Key', 'Evidence']) await dialog.getByLabel(name, { exact: true }).fill('')
    }
    await correct(page, edit, 'Corrected.')
    expect(await factWith(owner, 'Otters'))
      .to.deep.include({ kind: 'fact', paths: ['lib'], evidence: [] })
      .and.not.have.any.keys('about', 'key')
  })

  it('says that a private fact reaches nobody', async () => {
    const { page } = await openAt(async ({ owner }) => {
      await addPrivate(owner, { path: 'pay' })
      return remember(owner, { fact: 'Badgers are paid double', paths: ['pay'] })
    })
    await sees(region(page, 'Detail'), 'no agent gets it: it is private')
    expect(await region(page, 'Detail').textContent()).not.to.match(/Approved|Take back/)
  })

  it('lists and restores an archived commit and file', async () => {
    const { page, owner } = await openAt(async ({ owner, repo }) => {
      const sha = repo.commit(`Feed the pelicans ${MARKUP}`)
      const [code] = (await ask(owner, { question: 'pelicans', sources: ['file'] })).answers
      await forget(owner, { id: sha })
      return forget(owner, code)
    })
    expect(await textsOf(owner, 'pelicans')).to.eql([])
    for (const words of ['Pelicans nest', 'Feed the pelicans']) {
      const row = page.locator('.item', { hasText: words })
      await row.click()
      await sees(region(page, 'Detail'), words, MARKUP)
      await press(page, 'Restore')
      await row.waitFor({ state: 'detached' })
    }
    expect(await textsOf(owner, 'pelicans')).to.have.length(2)
  })

  it('flags a restored fact with its correction, and says which version each event is of', async () => {
    const { page } = await openAt(async ({ owner }) => {
      const old = await remember(owner, { fact: 'Jobs get three attempts' })
      await correctFact(owner, { id: old.id, fact: 'A failure is tried again, up to five times' })
      return old
    })
    await press(page, 'Restore')
    await sees(region(page, 'May conflict with'), 'up to five times')
    await sees(
      region(page, 'Timeline'),
      'Version 2 written by owner',
      'Version 1 superseded by owner, with version 2',
      'Version 1 restored',
    )
  })

  it('asks before Esc drops a typed fact, and warns of a mistyped path', async () => {
    const { page } = await open('facts')
    const dialog = page.getByRole('dialog')
    await page.keyboard.press('n')
    await page.keyboard.press('Escape')
    await dialog.waitFor({ state: 'detached' })

    await page.keyboard.press('n')
    await page.keyboard.type('Stoats')
    for (let times = 0; times < 3; times++) await page.keyboard.press('Escape')
    await sees(dialog, 'Discard what you typed?')
    await press(dialog, 'Keep editing')
    await page.keyboard.type(' moult')
    await dialog.getByLabel('Paths').fill('lib/utlis.js')
    await press(dialog, 'Save')
    await sees(region(page, 'Detail'), 'Stoats moult', 'There is no lib/utlis.js in this worktree')

    await press(page, 'Correct…')
    await page.keyboard.type('Never: ')
    await press(dialog, 'Close')
    await press(dialog, 'Discard')
    await dialog.waitFor({ state: 'detached' })
  })
})
