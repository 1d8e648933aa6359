import { expect } from 'chai'
import { checkoutOf } from '../../src/access/admit'
import type { Context } from '../../src/access/context'
import { teammateScope } from '../../src/access/scopes'
import { ask } from '../../src/actions/ask'
import { distill } from '../../src/actions/distill/distill'
import { approveFacts } from '../../src/actions/facts/approve-facts'
import { restoreFact } from '../../src/actions/facts/restore-fact'
import { forget } from '../../src/actions/forget'
import { addPrivate } from '../../src/actions/privacy/add-private'
import { removePrivate } from '../../src/actions/privacy/remove-private'
import { purge } from '../../src/actions/purge'
import { remember } from '../../src/actions/remember'
import { allFacts } from '../../src/store/memory/read-facts'
import { answerWith, parrot, quoting } from '../support/distill'
import { textsOf } from '../support/project'
import { failsWith } from '../support/rejection'
import type { Beat } from '../support/sessions'
import { expectSound, filesHolding } from '../support/store-files'
import { longTurn, projectWithStandIn, stopStandIns } from './stand-in'

const SAID = 'Walnuts come by boat'
const FACT = 'Walnuts are shipped overseas'

/** A project with one fact, distilled from a turn between these beats. */
async function distilled(before: Beat[] = [], after: Beat[] = [], said = SAID) {
  const project = await projectWithStandIn()
  const live = project.session([...before, { person: said }, ...after])
  project.model.answer = (lines) => answerWith({ facts: [quoting(lines, SAID, FACT)] })
  const [fact] = (await distill(project.owner)).facts
  const agentSees = async () => (await textsOf(project.agent, 'walnuts shipped overseas')).includes(FACT)
  expect(await agentSees()).to.equal(true)
  return { ...project, live, fact, agentSees }
}

function teammateSees(owner: Context, folder: string, sessions: boolean) {
  const scope = teammateScope(checkoutOf(owner), [{ folder, branch: 'main', commits: 'related', sessions }])
  return allFacts(scope).some(({ text }) => text === FACT)
}

describe('what distill sends', () => {
  afterEach(stopStandIns)

  it('is nothing private, personal or forgotten, and no error output', async () => {
    const { owner, session, sent, model, repo } = await projectWithStandIn()
    await addPrivate(owner, { path: 'pay' })
    await remember(owner, { fact: 'Otters are in the open' })
    await remember(owner, { fact: 'Badgers are paid double', paths: ['pay'] })
    await remember(owner, { fact: 'Ferrets are my own affair', personal: true })
    await forget(owner, await remember(owner, { fact: 'Weasels were a mistake' }))
    session([{ person: 'Stoats get a rise' }, { read: 'pay/rates.ts' }])
    session([
      { person: 'Mail @src/jobs.ts to $someone' },
      { run: 'npm test', prints: 'Error: martens escaped', exit: 1 },
    ])
    expect((await textsOf(owner, 'martens')).join()).to.include('martens')
    await distill(owner)
    expect(sent()).to.include('Otters').and.include('Mail')
    expect(sent()).not.to.match(/Badgers|Ferrets|Weasels|Stoats|martens|[@$]/)
    expect(model.calls[0].cwd).not.to.include(repo.root)
  })

  it('leaves out what became private during the run, and writes nothing from it', async () => {
    const { owner, session, sent, model } = await projectWithStandIn()
    session([...longTurn(SAID), { read: 'pay/rates.ts' }])
    session([...longTurn('Stoats get a rise'), { read: 'pay/rates.ts' }])
    model.answer = async (lines) => {
      await addPrivate(owner, { path: 'pay' })
      return parrot(lines)
    }
    expect((await distill(owner)).facts).to.eql([])
    expect(sent()).to.include(SAID).and.not.include('Stoats')
  })
})

describe('a distilled fact', () => {
  afterEach(stopStandIns)

  const HIDINGS: Record<string, Parameters<typeof distilled>> = {
    'its exchange touched': [[], [{ read: 'pay/rates.ts' }]],
    'an earlier exchange touched': [[{ person: 'Look at this' }, { read: 'pay/rates.ts' }]],
    'its turn only names': [[], [], `${SAID}, says pay/rates.ts`],
  }
  for (const [how, beats] of Object.entries(HIDINGS))
    it(`is hidden while a path that ${how} is private`, async () => {
      const { owner, agentSees } = await distilled(...beats)
      await addPrivate(owner, { path: 'pay/rates.ts' })
      expect(await agentSees()).to.equal(false)
      await removePrivate(owner, { path: 'pay/rates.ts' })
      expect(await agentSees()).to.equal(true)
    })

  it('is hidden when its exchange goes on to a secret file, and then stands in no agent’s way', async () => {
    const { live, agent, agentSees } = await distilled()
    live.append({ read: '.env' }, { assistant: 'Seen.' })
    expect(await agentSees()).to.equal(false)
    expect((await remember(agent, { fact: FACT })).superseded).to.eql([])
    expect(await agentSees()).to.equal(true)
  })

  it('is forgotten and restored with its turn', async () => {
    const { owner, fact, agentSees } = await distilled()
    await forget(owner, { id: fact.turn })
    expect(await agentSees()).to.equal(false)
    await restoreFact(owner, { id: fact.turn })
    expect(await agentSees()).to.equal(true)
  })

  it('reaches a teammate only when it is approved and its turn is shared', async () => {
    const { owner, fact } = await distilled([], [{ edit: 'src/jobs.ts' }])
    expect(teammateSees(owner, 'src', true)).to.equal(false)
    await approveFacts(owner, { ids: [fact.id] })
    expect([teammateSees(owner, 'src', true), teammateSees(owner, 'src', false)]).to.eql([true, false])

    const wider = await distilled(
      [{ person: 'Look at this' }, { read: 'pay/rates.ts' }],
      [{ edit: 'src/jobs.ts' }],
    )
    await approveFacts(wider.owner, { ids: [wider.fact.id] })
    expect([teammateSees(wider.owner, '.', true), teammateSees(wider.owner, 'src', true)]).to.eql([
      true,
      false,
    ])
  })

  it('leaves no trace when its turn is purged', async () => {
    const { owner, machine, fact } = await distilled()
    owner.close()
    expect(filesHolding(machine, 'overseas')).not.to.eql([])
    await purge(owner, { id: fact.turn })
    owner.close()
    expect(filesHolding(machine, 'overseas')).to.eql([])
    expectSound(machine)
  })

  it('leaves none either if it was still waiting to be applied', async () => {
    const { owner, agent, machine, session, model } = await projectWithStandIn()
    session([{ person: SAID }, ...longTurn('Otters are in the open')])
    session(longTurn('Herons are counted on Fridays'))
    model.answer = (lines) =>
      model.calls.length === 1 ? answerWith({ facts: [quoting(lines, SAID, FACT)] }) : 'No.'
    await failsWith('bad_answer', distill(owner))
    const { answers } = await ask(agent, { question: 'walnuts' })
    owner.close()
    expect(filesHolding(machine, 'overseas')).not.to.eql([])
    await purge(owner, answers[0])
    owner.close()
    expect(filesHolding(machine, 'overseas')).to.eql([])
  })
})
