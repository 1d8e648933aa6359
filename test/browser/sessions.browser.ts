import { expect } from 'chai'
import { brief } from '../../src/actions/agents/brief'
import { startConversation } from '../../src/actions/agents/start-conversation'
import { claim } from '../../src/actions/claim'
import { distill } from '../../src/actions/distill/distill'
import { listFacts } from '../../src/actions/facts/list-facts'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { HOSTS } from '../../src/hosts/hosts'
import { projectWithStandIn, stopStandIns } from '../distill/stand-in'
import { answerWith, quoting } from '../support/distill'
import { MARKUP, press, region, sees, sharedView } from './browser'

const KEPT = 'Never add a runtime dependency to this package.'
const DISMISSED = 'From now on, always sign your commits.'
const SAID = 'We keep jobs in Postgres so that one backup covers them'

describe('Sessions', () => {
  // Each session is a Claude Code transcript in the scratch home, where knos finds it by itself.
  const open = sharedView(async () => {
    const project = await projectWithStandIn()
    const { owner, agent, model, session } = project
    const chatter = Array.from({ length: 205 }, (_, at) => ({ assistant: `Step ${at + 1} is done.` }))
    session([{ person: `Tidy the queue. ${DISMISSED}` }, ...chatter])
    session([
      { person: `${SAID}. ${KEPT}` },
      { assistant: 'Noted.' },
      { person: `Now clear the timer ${MARKUP}` },
      { edit: 'src/jobs.ts' },
      { run: 'npm test', prints: '1 failing\nError: read ECONNRESET', exit: 1 },
      { assistant: 'One test is red: the socket closes early.' },
    ])
    model.answer = (lines) => answerWith({ facts: [quoting(lines, SAID, 'Jobs live in Postgres')] })
    await distill(owner)
    await stopStandIns()
    await addPrivate(owner, { path: 'pay' })
    await remember(owner, { fact: 'Badgers are paid double', kind: 'constraint', paths: ['pay'] })
    for (const fact of [`Workers drain at night ${MARKUP}`, 'Pelicans are the mascot'])
      await remember(agent, { fact, kind: 'pitfall', paths: ['src'] })
    return project
  })

  it("shows just what the next agent's hook gives, and uses nothing up", async () => {
    const { page, owner, agent, machine, repo } = await open('sessions?tab=past')
    await claim(owner, { topic: 'walnut import' })
    await claim(agent, { topic: 'walnut import', override: 'The person said so' })
    await page.getByRole('radio', { name: 'Next brief' }).check()
    const shown = region(page, 'Brief').locator('.card')
    await sees(shown, 'ECONNRESET', KEPT, MARKUP, 'walnut import')

    const next = { host: HOSTS[0], conversation: '', parentPid: 1, processes: () => undefined }
    const hooked = { agent: next, directory: repo.root, isSwitch: false }
    const given = (await startConversation(machine, hooked)) ?? ''
    expect(await shown.locator('h2, p').allTextContents()).to.eql(given.split('\n').filter(Boolean))
    const own = await brief(owner)
    expect([own.text.includes('Badgers'), given.includes('Badgers')]).to.eql([true, false])
    expect(own.overrides).to.have.length(1)
    expect((await listFacts(owner)).facts.filter(({ unread }) => !unread)).to.eql([])

    await shown.locator('p', { hasText: 'Closing reply' }).getByRole('link').click()
    await sees(region(page, 'Detail'), 'the socket closes early')
  })

  it('opens a past session, and reads on through a long one', async () => {
    const { page } = await open('sessions?tab=past')
    const detail = region(page, 'Detail')
    await page.locator('.item', { hasText: SAID }).click()
    await sees(detail, 'failing', SAID, MARKUP, 'ECONNRESET', 'src/jobs.ts')
    await page.locator('.item', { hasText: 'Tidy the queue' }).click()
    await press(detail, 'Read on')
    await sees(detail, 'Step 1 is done', 'Step 205 is done')
  })

  it('keeps, dismisses, approves and archives beside the quotes, one a press', async () => {
    const { page, owner } = await open('sessions?tab=review')
    const detail = region(page, 'Detail')
    const settle = async (words: string, verdict: string, left: number, ...quoted: string[]) => {
      await page.locator('.item', { hasText: words }).click()
      await sees(detail.locator('.statement'), words)
      await sees(region(page, 'Quoted from'), ...quoted)
      await detail.getByRole('button', { name: verdict, exact: true }).dblclick({ delay: 150 })
      await page.getByRole('radio', { name: `To review ${left}` }).waitFor()
    }
    await settle(KEPT, 'Keep', 4, SAID)
    await settle(DISMISSED, 'Dismiss', 3, 'Tidy the queue')
    await settle('Jobs live in Postgres', 'Approve', 2, SAID)
    await settle(MARKUP, 'Keep from teammates', 1)
    await settle('Pelicans', 'Archive', 0)
    await sees(page, 'Nothing to review')
    const { facts } = await listFacts(owner)
    expect(Object.fromEntries(facts.map(({ text, approved }) => [text, approved]))).to.eql({
      [KEPT]: false,
      'Jobs live in Postgres': true,
      [`Workers drain at night ${MARKUP}`]: false,
      'Badgers are paid double': true,
    })
  })
})
