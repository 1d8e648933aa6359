import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import { claim } from '../../src/actions/claim'
import { status } from '../../src/actions/status'
import { recordEdits } from '../../src/store/memory/presence'
import { asAgent, scratchProject } from '../support/project'
import { MARKUP, openView, press, region, sees } from './browser'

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
    await sees(page, 'Released 1 claim.')
    expect((await status(owner)).claims.map((each) => each.topic)).to.eql(['release notes'])
  })

  it('says what to do once the server has stopped', async () => {
    const { page, stop } = await openView(scratchProject().place, 'now')
    await stop()
    await sees(page.getByRole('alert'), 'The viewer has stopped.', 'knos view')
  })
})
