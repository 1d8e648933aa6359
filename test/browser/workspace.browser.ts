import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { claim } from '../../src/actions/claim'
import { status } from '../../src/actions/status'
import { addToWorkspace } from '../../src/actions/workspaces/add-to-workspace'
import { scratchProject, textsOf } from '../support/project'
import { repoAt } from '../support/repo'
import { scratchDir } from '../support/scratch'
import { MARKUP, press, region, sees, sharedView } from './browser'

const WEB = `web ${MARKUP}`

async function workspace() {
  const { owner, place } = scratchProject()
  const above = scratchDir('shop')
  const member = (name: string, path: string, text: string) => {
    const repo = repoAt(join(above, name))
    mkdirSync(repo.root)
    repo.git('init', '-q', '-b', 'main')
    repo.commit(`Start ${name}`, { [path]: text })
    return { ...owner, cwd: repo.root }
  }
  const api = member('api', 'src/orders.txt', 'The total is kept in cents.\n')
  const web = member(WEB, 'src/cart.txt', 'The total is shown in euros.\n')
  await addToWorkspace({ ...owner, cwd: above }, { name: 'shop' })
  return { api, web, place: { ...place, cwd: above } }
}

describe('A workspace, from the folder above its repos', () => {
  const open = sharedView(workspace)

  it('is searched as one, and an answer opens in its own repo', async () => {
    const { page } = await open('search?q=total')
    await sees(page.locator('.item', { hasText: 'cents' }), 'in api')
    await page.locator('.item', { hasText: 'euros' }).click()
    await sees(region(page, 'Detail'), 'shown in euros', `in ${WEB}`)
    await page.getByRole('link', { name: 'src/cart.txt' }).click()
    await page.getByRole('link', { name: 'Read' }).waitFor()
    expect(await page.getByLabel('Repo', { exact: true }).inputValue()).to.equal(WEB)
  })

  it("archives another repo's answer, and takes that back", async () => {
    const { page, web } = await open('search?q=euros')
    await press(page, 'Archive')
    await sees(page, 'Nothing in memory answers that')
    expect(await textsOf(web, 'euros')).to.eql([])
    await press(page, 'Undo')
    await sees(page.locator('.list'), 'shown in euros')
  })

  it('has every view act on the repo that is chosen', async () => {
    const { page, api, web } = await open('now', { viewport: { width: 375, height: 700 } })
    await claim(api, { topic: 'orders' })
    await claim(web, { topic: 'cart' })
    await page.getByLabel('Repo', { exact: true }).selectOption(WEB)
    await press(page, 'Release cart')
    await sees(page, 'Nobody holds any work')
    expect([(await status(api)).claims.length, (await status(web)).claims.length]).to.eql([1, 0])
    await page.getByRole('link', { name: 'Search' }).click()
    await page.reload()
    await sees(page, `Ask about ${WEB}`)
    await page.goBack()
    await page.goBack()
    await sees(page, 'orders')
    expect(await page.getByLabel('Repo', { exact: true }).inputValue()).to.equal('api')
  })
})
