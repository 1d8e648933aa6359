import { expect } from 'chai'
import type { Page } from 'playwright-core'
import { remember } from '../../src/actions/remember'
import { scratchProject } from '../support/project'
import { MARKUP, openView, press, sees } from './browser'

/** Cytoscape keeps its instance on its container. */
const GRAPH = "document.querySelector('.canvas')._cyreg.cy"

const countOf = (page: Page, selector: string) => page.evaluate<number>(`${GRAPH}.$('${selector}').length`)

async function clickNode(page: Page, selector: string) {
  // The graph fits itself to its container in the frame after it is shown.
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))')
  const position = await page.evaluate<{ x: number; y: number }>(
    `${GRAPH}.$('${selector}').renderedPosition()`,
  )
  await page.locator('.canvas').click({ position })
}

describe('Map', () => {
  it('loads its library only when opened, and leads from a folder to a file to its fact', async () => {
    const { place, owner } = scratchProject({
      'src/app.ts': "import './queue'\n",
      'src/queue.ts': 'export const jobs = []\n',
      [`src/${MARKUP}.txt`]: 'Odd.\n',
    })
    await remember(owner, { fact: 'Jobs live in Postgres', paths: ['src/queue.ts'] })
    const { page, requests } = await openView(place, 'now')
    const scripts = () => requests.filter((url) => url.endsWith('.js')).length
    const atFirst = scripts()
    await page.getByRole('link', { name: 'Map' }).click()
    await sees(page, '3 files')
    expect(scripts()).to.equal(atFirst + 1)
    expect(await Promise.all(['.file', '.imports', '.rests'].map((kind) => countOf(page, kind)))).to.eql([
      3, 1, 1,
    ])

    await clickNode(page, '[path = "src"]')
    await sees(page.locator('aside'), `${MARKUP}.txt`)
    await clickNode(page, '[path = "src/queue.ts"]')
    await sees(page.locator('aside'), 'Imported by', 'src/app.ts')
    await clickNode(page, '.fact')
    await sees(page.locator('.statement'), 'Jobs live in Postgres')
  })

  it('stays small enough to read on 2,000 files, and reaches any of them by keyboard', async () => {
    const paths = Array.from({ length: 2000 }, (_, n) => `part${n % 8}/file${n}.txt`)
    const { place } = scratchProject(Object.fromEntries(paths.map((path) => [path, `The text of ${path}\n`])))
    const { page } = await openView(place, 'map')
    await sees(page, '2,000 files')
    await press(page, /^part7/)
    await sees(page, '64 of 250 drawn')
    expect(await countOf(page, 'node')).to.equal(65)

    await page.keyboard.type('/file1998\n')
    await page.getByRole('heading', { name: 'file1998.txt' }).waitFor()
    expect(await countOf(page, '.chosen[path = "part6/file1998.txt"]')).to.equal(1)
    await page.keyboard.press('Tab')
    await page.keyboard.press('Enter')
    await sees(page, 'The text of part6/file1998.txt')
  })
})
