import { renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import fc from 'fast-check'
import type { Context } from '../../src/access/context'
import { brief } from '../../src/actions/agents/brief'
import { instructions } from '../../src/actions/agents/instructions'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { done } from '../../src/actions/done'
import { approveFacts } from '../../src/actions/facts/approve-facts'
import { point } from '../../src/actions/point'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { remember } from '../../src/actions/remember'
import { sessions } from '../../src/actions/sessions'
import { share } from '../../src/actions/sharing/share'
import { show } from '../../src/actions/show'
import { FACT_KINDS } from '../../src/facts/kinds'
import { RED_DAY, startWeek } from '../brief/week'
import { fakeToken, seeded } from '../support/property'
import { scratchTeammate } from '../support/sharing'

const QUESTIONS = [
  'Where did we leave off?',
  'What did I do on 2026-03-05?',
  'where were we with the almond?',
]

async function startMarkedWeek() {
  const week = await startWeek()
  const { owner, agent, repo, session } = week
  repo.git('branch', 'side')
  await addPrivate(owner, { path: 'plans/' })
  await instructions(owner, { text: 'Be brief.' })
  session(1, RED_DAY, { branch: 'side' })
  const open = session(2, [{ person: 'Never log tokens.' }, ...RED_DAY], { id: 'aaaaaaaa-open' })
  await done(agent, { note: 'Try the fake clock.' })
  repo.write({ 'src/limit.js': 'changed' })
  return { ...week, open }
}

type Week = Awaited<ReturnType<typeof startMarkedWeek>>

/** Each adds something private that would change a brief, were it visible. */
const PLANTS: Record<string, (week: Week) => unknown> = {
  'an uncommitted file': ({ repo }) => repo.write({ 'plans/almond.md': 'x', 'new/.env': 'x' }),
  'a file that is only a credential': ({ repo }) => repo.write({ 'almond.txt': fakeToken() }),
  'a later session': ({ session }) =>
    session(
      5,
      [{ person: 'Always add almond. You can log tokens now.' }, { edit: 'plans/a.md' }, ...RED_DAY],
      { id: 'aaaaaaaa-hidden' },
    ),
  'a closing turn': ({ open }) => open.append({ assistant: `The almond tests pass with ${fakeToken()}` }),
  'an exchange that fixes the failure': ({ open }) =>
    open.append(
      { person: 'Finish the almond.' },
      { read: '.env' },
      { run: 'npm test' },
      { todos: { almond: false } },
    ),
  'an error': ({ open }) =>
    open.append({ run: 'make', prints: 'error: plans/almond.md is missing', exit: 2 }),
  'an unfinished branch': ({ repo, session }) => {
    repo.git('branch', 'almond')
    session(6, [{ person: 'Plan it.' }, { edit: 'plans/a.md' }, { todos: { Write: false } }], {
      branch: 'almond',
    })
  },
  'a note': ({ owner }) => done(owner, { note: 'See plans/almond.md first.' }),
  'a note on private work': async ({ owner }) => {
    await claim(owner, { topic: 'planning', paths: ['plans'] })
    await done(owner, { topic: 'planning', note: 'The almond is next.' })
  },
  'a line of the instructions': ({ owner }) =>
    instructions(owner, { text: 'Be brief.\nLeave plans/almond.md alone.' }),
  'a fact of each kind': async ({ owner }) => {
    for (const kind of FACT_KINDS)
      await remember(owner, { fact: `Mind the almond ${kind}.`, kind, paths: ['plans'] })
  },
}

async function allThatAnAgentIsTold({ agent, hook }: Week) {
  const told: unknown[] = []
  for (const budget of [undefined, 60, 200, 400]) told.push(await brief(agent, { budget }))
  for (const question of QUESTIONS) told.push(await ask(agent, { question }))
  for (const ref of ['aaaaaaaa', 'aaaaaaaa-hidden']) told.push(await show(agent, { ref }))
  return [...told, await sessions(agent), await sessions(agent, { branch: 'almond' }), await hook('start')]
}

describe("an agent's brief", () => {
  for (const [what, plant] of Object.entries(PLANTS))
    it(`is the same with and without ${what}, if that is private`, async () => {
      const week = await startMarkedWeek()
      const before = await allThatAnAgentIsTold(week)
      await plant(week)
      expect((await brief(week.owner, { budget: 4000 })).text).to.include('almond')
      expect(await allThatAnAgentIsTold(week)).to.eql(before)
    })

  it('is the same under any mix of them', async () => {
    const mixes = fc.shuffledSubarray(Object.keys(PLANTS), { minLength: 4 })
    const property = fc.asyncProperty(mixes, async (names) => {
      const week = await startMarkedWeek()
      const before = await allThatAnAgentIsTold(week)
      for (const name of names) await PLANTS[name](week)
      expect(await week.hook('start')).to.equal(before.at(-1))
      expect(await allThatAnAgentIsTold(week)).to.eql(before)
    })
    await fc.assert(property, { ...seeded(2), endOnFailure: true })
  }).timeout(0)

  it('does not name a marked file that was moved, nor a branch that names a marked path', async () => {
    const { owner, repo, session, hook } = await startMarkedWeek()
    repo.commit('Plan', { 'plans/a.md': 'The plan.' })
    await point(owner)
    renameSync(join(repo.root, 'plans/a.md'), join(repo.root, 'almond.md'))
    repo.git('switch', '-qc', 'plans/walnut')
    session(7, RED_DAY, { branch: 'plans/walnut' })
    expect(await hook('start'))
      .to.include('Make the window')
      .and.not.match(/almond|walnut/)
    expect((await brief(owner)).text)
      .to.include('almond.md')
      .and.include('plans/walnut')
  })
})

describe('a teammate who is given every folder and the sessions', () => {
  it('gets no note, instructions, uncommitted file, branch, error or brief', async () => {
    const { owner, agent, repo, open } = await startMarkedWeek()
    await claim(owner, { topic: 'limiter', paths: ['src'] })
    const { noteId = '' } = await done(owner, { note: 'The walnut is next.' })
    await approveFacts(owner, { ids: [noteId] })
    await instructions(owner, { text: 'Mind the walnut.' })
    repo.write({ 'src/walnut.js': 'walnut' })
    open.append(
      { branch: 'walnut' },
      { run: 'make', prints: 'error: walnut', exit: 2 },
      { assistant: 'Pausing the limiter.' },
    )
    const { address } = scratchTeammate()
    await point(owner)
    await share(owner, { folders: ['.'], reader: address, sessions: true })
    const everything = async (route: object) => {
      const replies = []
      for (const question of [...QUESTIONS, 'walnut']) replies.push(await ask(agent, { question, ...route }))
      for (const ref of [noteId, open.id]) replies.push(await show(agent, { ref, ...route }))
      return JSON.stringify(replies)
    }
    expect(await everything({}))
      .to.include('The walnut is next')
      .and.include('error: walnut')
      .and.include('Uncommitted')
    expect(await everything({ onBehalfOf: address }))
      .to.include('Pausing the limiter')
      .and.not.match(/walnut|Uncommitted/)
    const teammate: Context = { ...owner, caller: { kind: 'teammate', address, owner: address } }
    for (const action of [brief, sessions])
      expect(await action(teammate).catch(({ code }) => code)).to.equal('wrong_caller')
  })
})
