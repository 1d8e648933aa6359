import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { claim } from '../../src/actions/claim'
import { done } from '../../src/actions/done'
import { status } from '../../src/actions/status'
import { recordEdits } from '../../src/store/memory/presence'
import { asAgent, scratchProject } from '../support/project'
import { startView } from '../support/view'
import { callsTo, focused, MARKUP, openView, press, region, sees, sharedView } from './browser'
import { IN_FIREFOX } from './launch'

describe('Now', () => {
  it('follows claims, edits, stand-downs and overrides as they happen, and releases a claim', async () => {
    const { place, owner } = scratchProject()
    const { page } = await openView(place, 'now')
    await sees(page, 'Nobody holds any work')

    const topic = `queue ${MARKUP}`
    await claim(asAgent(owner, 'codex'), { topic, paths: ['src/queue.ts'] })
    await claim(asAgent(owner, 'codex'), { topic: 'release notes' })
    await claim(asAgent(owner, 'cursor'), { topic })
    await claim(asAgent(owner, 'opencode'), { topic, override: 'The build is broken' })
    const edit = { path: 'src/jobs.ts', host: 'gemini-cli', conversation: 'one', at: Date.now() }
    recordEdits(checkoutOf(owner).store, [edit], 0)
    await sees(region(page, 'Claims'), topic, 'held by codex', 'src/queue.ts', /(29|30) min left/)
    await sees(region(page, 'Who is in which file'), 'src/jobs.ts', /gemini/i)
    await sees(
      region(page, 'Stand-downs and overrides'),
      'cursor stood down',
      'opencode overrode',
      'The build is broken',
    )

    await press(page, `Release ${topic}`)
    await sees(page, `Released "${topic}".`)
    expect((await status(owner)).claims.map((each) => each.topic)).to.eql(['release notes'])
  })

  describe('releasing', () => {
    const open = sharedView(() => scratchProject())
    const withClaims = async (...topics: string[]) => {
      const { page, owner, agent } = await open('search')
      await done(owner)
      for (const topic of topics) await claim(agent, { topic })
      await page.getByRole('link', { name: 'Now' }).click()
      await sees(page, ...topics)
      return { page, owner, held: async () => (await status(owner)).claims.map(({ topic }) => topic) }
    }

    it('takes a double click for one, though the next claim has moved under the pointer', async () => {
      const { page, held } = await withClaims('queue', 'billing')
      const calls = callsTo(page, 'done')
      await press(page, 'Release queue')
      await page.getByRole('button', { name: 'Release queue' }).waitFor({ state: 'detached' })
      // Firefox counts clicks by the time between them, whatever it is told.
      if (IN_FIREFOX) await page.locator('button:hover').dispatchEvent('click', { detail: 2 })
      else for (const step of ['down', 'up'] as const) await page.mouse[step]({ clickCount: 2 })
      expect(await page.locator('button:hover').getAttribute('aria-label')).to.equal('Release billing')
      expect([calls.length, await held()]).to.eql([1, ['billing']])
    })

    it('leaves a claim with a like topic when the one that was pressed has ended', async () => {
      const { page, owner, held } = await withClaims('router tests', 'router')
      // A hidden page does not look again, so its list stays as it was.
      await page.evaluate('Object.defineProperty(document, "hidden", { value: true })')
      await done(owner, { topic: 'router' })
      await press(page, 'Release router')
      await sees(page, 'That claim had already ended.')
      expect(await held()).to.eql(['router tests'])
    })

    it('keeps the focus among the claims, and off the next Release', async () => {
      const { page } = await withClaims('queue', 'billing')
      await page.getByRole('button', { name: 'Release queue' }).press('Enter')
      await page.getByRole('button', { name: 'Release queue' }).waitFor({ state: 'detached' })
      expect(await focused(page)).to.equal('Claims')
      await page.keyboard.press('Tab')
      expect(await focused(page)).to.equal('Release billing')
    })
  })

  it('says what to do once the server has stopped, or been started again', async () => {
    const { place } = scratchProject()
    const { page, stop } = await openView(place, 'now')
    await stop()
    await sees(page.getByRole('alert'), 'The viewer has stopped.', 'knos view')

    const again = await startView(place, ['--no-open', '--port', new URL(page.url()).port])
    try {
      // The map's code is fetched only now.
      for (const name of ['Facts', 'Map']) {
        await page.getByRole('link', { name }).click()
        await sees(
          page.getByRole('main', { name }),
          'The viewer has been started again.',
          'Open the new link',
        )
      }
      await page.reload()
      await page.getByRole('heading', { name: 'This link is not from the running viewer.' }).waitFor()
      await sees(page, 'Open the one that knos view printed')
    } finally {
      await again.stop()
    }
  })
})
