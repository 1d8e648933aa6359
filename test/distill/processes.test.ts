import { expect } from 'chai'
import { previewDistill } from '../../src/actions/distill/preview-distill'
import { knos, knosJson, type Place, startKnos } from '../support/cli'
import { never, parrot, until } from '../support/distill'
import { expectSound } from '../support/store-files'
import { Exit, isRunning, longTurn, projectWithStandIn, stopStandIns } from './stand-in'

const JOBS = 'Jobs live in Postgres from now on'

async function endSession(place: Place) {
  const payload = { hook_event_name: 'SessionEnd', session_id: 'one', cwd: place.cwd }
  expect(await startKnos(place, ['hook', 'claude-code'], JSON.stringify(payload)).ended).to.include({
    code: 0,
    stderr: '',
  })
}

/** What the hook starts, but waited for. */
const unattended = (place: Place) => knos(place, 'distill', '--unattended')

describe('knos distill', () => {
  afterEach(stopStandIns)

  it('previews, reports and undoes in words', async () => {
    const { place, session } = await projectWithStandIn()
    session([{ person: JOBS }])
    expect((await knos(place, 'distill', '--dry-run')).stdout).to.match(/claude-code +1 turn[\s\S]*in 1 call/)
    expect((await knos(place, 'distill')).stdout)
      .to.include(JOBS)
      .and.include('$0.25')
    expect((await knos(place, 'distill')).stdout).to.include('No turn is left')
    expect((await knos(place, 'distill', '--undo', '--dry-run')).code).to.equal(1)
    expect((await knos(place, 'distill', '--auto', 'maybe')).code).to.equal(1)
    expect((await knos(place, 'distill', '--undo')).stdout).to.include('1 fact and 0 suggestions')
  })

  for (const signal of ['SIGINT', 'SIGKILL'] as const)
    it(`has written nothing after ${signal}, and goes on from there`, async () => {
      const { place, machine, session, model, facts } = await projectWithStandIn()
      session(longTurn(JOBS))
      session(longTurn('Herons are counted on Fridays'))
      model.answer = (lines) => (model.calls.length === 2 ? never() : parrot(lines))
      const { child, ended } = startKnos(place, ['distill'])
      await until(() => model.calls.length === 2)
      child.kill(signal)
      await ended
      if (signal === 'SIGINT') await until(() => !isRunning(model.calls[1].pid))
      expect(await facts()).to.eql([])
      expect((await knosJson(place, 'distill')).facts).to.have.length(2)
      expect(model.calls).to.have.length(3)
      expectSound(machine)
    })
})

describe('knos distill --auto', () => {
  afterEach(stopStandIns)

  it('is off until asked for, and leaves older and undone turns alone', async () => {
    const { place, session, model, sent } = await projectWithStandIn()
    const live = session([{ person: JOBS }])
    await unattended(place)
    expect((await knosJson(place, 'distill', '--auto', 'on')).agent).to.equal('claude-code')
    const later = (person: string) => live.append({ person, at: new Date().toISOString() })
    later('Herons are counted on Fridays')
    await unattended(place)
    await knosJson(place, 'distill', '--undo')
    await unattended(place)
    await knosJson(place, 'distill', '--auto', 'off')
    later('Walnuts come by boat')
    await unattended(place)
    expect(model.calls).to.have.length(1)
    expect(sent()).to.include('Herons').and.not.include(JOBS)
  })

  it('runs after the hook has returned, one run at a time, and not from within its own call', async () => {
    const { place, session, model, facts } = await projectWithStandIn()
    await knosJson(place, 'distill', '--auto', 'on', '--since', '1d')
    const answers: (() => void)[] = []
    model.answer = (lines) => new Promise((resolve) => answers.push(() => resolve(parrot(lines))))
    session([{ person: JOBS }])
    await endSession(place)
    await until(() => answers.length === 1)

    session([{ person: 'Herons are counted on Fridays' }])
    // Of two more, one waits its turn and the other leaves it the work.
    const rivals = [unattended(place), unattended(place)]
    await Promise.race(rivals)
    expect(model.calls).to.have.length(1)
    answers[0]()
    await until(() => answers.length === 2)
    answers[1]()
    await Promise.all(rivals)
    expect(await facts()).to.have.length(2)

    session([{ person: 'Walnuts come by boat' }])
    await endSession({ ...place, env: { ...model.calls[0].env, FROM_WITHIN: 'yes' } })
    model.answer = parrot
    await endSession(place)
    await until(async () => (await facts()).length === 3)
    expect(model.calls.map(({ env }) => env.FROM_WITHIN)).to.eql([undefined, undefined, undefined])
  })

  it('pauses after three failures, until a run succeeds', async () => {
    const { owner, place, session, model } = await projectWithStandIn()
    await knosJson(place, 'distill', '--auto', 'on', '--since', '1d')
    session([{ person: JOBS }])
    model.answer = () => new Exit({ code: 1 })
    for (let round = 0; round < 4; round++) await unattended(place)
    expect(model.calls).to.have.length(3)
    expect((await knos(place, 'distill', '--dry-run')).stdout).to.include('have paused')
    model.answer = parrot
    await knosJson(place, 'distill')
    expect((await previewDistill(owner)).auto).to.equal('on')
  })
})
