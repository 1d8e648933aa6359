import { existsSync } from 'node:fs'
import { expect } from 'chai'
import { distill } from '../../src/actions/distill/distill'
import { previewDistill } from '../../src/actions/distill/preview-distill'
import { undoDistill } from '../../src/actions/distill/undo-distill'
import { approveFacts } from '../../src/actions/facts/approve-facts'
import { suggestFacts } from '../../src/actions/facts/suggest-facts'
import { forget } from '../../src/actions/forget'
import { remember } from '../../src/actions/remember'
import { answerWith, type Line, labelOf, never, parrot, quoting, until } from '../support/distill'
import { failsWith } from '../support/rejection'
import { writeClaudeSession, writeCodexSession } from '../support/sessions'
import { codexOutput, Exit, isRunning, longTurn, projectWithStandIn, stopStandIns } from './stand-in'

const JOBS = 'Jobs live in Postgres from now on'

describe('distill', () => {
  afterEach(stopStandIns)

  it("writes an agent's fact that cites its turn and rests on that turn's paths, and says what it spent", async () => {
    const { owner, session, facts } = await projectWithStandIn()
    session([{ person: JOBS }, { edit: 'src/jobs.ts' }, { assistant: 'Done.' }])
    const result = await distill(owner)
    expect(result).to.deep.include({ agent: 'claude-code', turns: 2, left: 0, rejected: [] })
    expect(result.spent).to.eql({ calls: 1, inputTokens: 100, outputTokens: 10, dollars: 0.25 })
    expect((await facts())[0]).to.deep.include({
      text: JOBS,
      kind: 'decision',
      author: 'claude-code (distilled)',
      approved: false,
      paths: ['src/jobs.ts'],
      evidence: [{ kind: 'session', ref: result.facts[0].turn }],
    })
  })

  it('sends a turn once, and nothing on a dry run or from before --since', async () => {
    const { owner, machine, repo, session, model, sent } = await projectWithStandIn()
    writeClaudeSession(machine.home, {
      directory: repo.root,
      at: '2020-01-01',
      beats: [{ person: 'Walnuts are old news' }],
    })
    const live = session([{ person: JOBS }])
    expect(await previewDistill(owner)).to.include({ agent: 'claude-code', calls: 1, auto: 'off' })
    expect(model.calls).to.eql([])
    await distill(owner)
    expect((await distill(owner)).spent.calls).to.equal(0)
    live.append({ person: 'Herons are counted on Fridays' })
    expect((await distill(owner)).turns).to.equal(1)
    expect(sent()).not.to.include('Walnuts')
    expect((await distill(owner, { since: '2019-12-31' })).facts.map(({ text }) => text)).to.eql([
      'Walnuts are old news',
    ])
    expect(model.calls.flatMap(({ input }) => input.match(/"turn"/g))).to.have.length(3)
  })

  it('keeps only the facts that their own turn bears out', async () => {
    const { owner, session, model } = await projectWithStandIn()
    session([
      { person: 'A timed-out request\n  returns 503, e.g. in res.send' },
      { assistant: 'The key is in vault_seven.' },
    ])
    const good = {
      turn: 't1',
      quote: 'request returns 503',
      text: 'A slow \x1b[31mrequest gets 503, i.e. from res.send',
      kind: 'decision',
    } as const
    const wrong = {
      'its quote is not in its turn': [
        { quote: 'request returns 408' },
        { quote: 'Request returns 503' },
        { turn: 't2' },
      ],
      'it cites no turn that was sent': [{ turn: 't3' }, { turn: 't0' }, { turn: 'constructor' }],
      'its quote is too short': [{ quote: '503' }, { quote: ' ' }],
      'its quote is about something else': [{ text: 'Pushing to main is fine' }, { text: '' }],
      '"50" is not in its turn': [{ text: 'A request returns 50' }],
      '"vault_seven" is not in its turn': [{ text: 'A request returns 503, see vault_seven' }],
      'it is too long': [{ text: 'request '.repeat(60) }],
    }
    model.answer = () =>
      answerWith({
        facts: [
          good,
          ...Object.values(wrong).flatMap((changes) => changes.map((change) => ({ ...good, ...change }))),
        ],
      })
    const { facts, rejected } = await distill(owner)
    expect(facts.map(({ text }) => text)).to.eql(['A slow request gets 503, i.e. from res.send'])
    expect(rejected.map(({ reason }) => reason)).to.eql(
      Object.entries(wrong).flatMap(([reason, changes]) => changes.map(() => reason)),
    )
  })

  it('refuses an answer in another shape, such as one that adds paths or approves itself', async () => {
    const { owner, session, model, facts } = await projectWithStandIn()
    session([{ person: JOBS }])
    const withExtra = (extra: object) => (lines: Line[]) =>
      answerWith({ facts: [{ ...quoting(lines, JOBS), ...extra }] })
    for (const answer of [
      withExtra({ paths: ['src'] }),
      withExtra({ approved: true }),
      withExtra({ kind: 'law' }),
      () => 'Sure!',
      () => undefined,
    ]) {
      model.answer = answer
      expect((await failsWith('bad_answer', distill(owner))).message).to.include(
        '1 call, 100 tokens in and 10 out, $0.25',
      )
    }
    expect(await facts()).to.eql([])
  })

  it('applies nothing if a later call fails, and then does not send the earlier batch again', async () => {
    const { owner, session, model, facts } = await projectWithStandIn()
    session(longTurn(JOBS))
    session(longTurn('Herons are counted on Fridays'))
    model.answer = (lines) =>
      model.calls.length === 2 ? new Exit({ stderr: 'Not logged in', code: 1 }) : parrot(lines)
    expect((await failsWith('agent_failed', distill(owner))).message).to.include('Not logged in')
    expect(await facts()).to.eql([])
    expect((await previewDistill(owner)).lastRun).to.include({ status: 'unfinished', error: 'agent_failed' })
    expect((await distill(owner)).facts).to.have.length(2)
    expect(model.calls.map(({ input }) => input.includes(JOBS))).to.eql([true, false, false])
    expect((await undoDistill(owner)).removed).to.have.length(2)
  })

  it('ends a client that hangs, with what it started, and removes its folder', async () => {
    const { owner, session, model } = await projectWithStandIn()
    session([{ person: JOBS }])
    model.answer = never
    await failsWith('agent_timeout', distill(owner, { timeout: '1s' }))
    const stop = new AbortController()
    const asked = model.calls.length
    const stopped = failsWith('stopped', distill(owner, { signal: stop.signal }))
    await until(() => model.calls.length > asked)
    const { pid, cwd } = model.calls[asked]
    expect([isRunning(pid), existsSync(cwd)]).to.eql([true, true])
    await failsWith('distill_running', distill(owner))
    stop.abort()
    await stopped
    await until(() => model.calls.every((call) => !isRunning(call.pid)))
    expect(existsSync(cwd)).to.equal(false)
  })

  it('neither revives, approves nor retires a fact, and leaves a correction to the person', async () => {
    const { owner, machine, session, facts } = await projectWithStandIn()
    machine.advance(-86_400_000)
    const old = await remember(owner, { fact: 'The request timeout is 30 seconds' })
    await forget(owner, await remember(owner, { fact: JOBS }))
    machine.advance(86_400_000)
    session([{ person: JOBS }, { person: 'The request timeout is now 60 seconds' }])
    const { known, suggestions, facts: written } = await distill(owner)
    expect([known, suggestions]).to.eql([1, 1])
    expect((await facts()).map(({ id }) => id)).to.have.members([old.id, written[0].id])

    const { id } = (await suggestFacts(owner)).suggestions.filter(({ kind }) => kind === 'retirement')[0]
    await suggestFacts(owner, { keep: [id] })
    expect((await facts()).map(({ id }) => id)).to.eql([written[0].id])
    expect(await undoDistill(owner)).to.deep.include({ removed: [], kept: [written[0].id] })
  })

  it('puts merges and retirements to the person, and carries out only those that they keep', async () => {
    const { owner, machine, session, model, facts } = await projectWithStandIn()
    machine.advance(-86_400_000)
    for (const fact of ['Walnuts come by boat', 'A boat brings our nuts', 'Herons are counted by hand'])
      await remember(owner, { fact })
    machine.advance(86_400_000)
    const quote = 'a camera does the herons'
    session([{ person: `These days ${quote}.` }])
    model.answer = (lines) => {
      const [keep, retire, fact] = ['Walnuts', 'our nuts', 'by hand'].map((words) =>
        labelOf(lines, words, 'fact'),
      )
      return answerWith({
        merges: [
          { keep, retire },
          { keep: retire, retire: keep },
          { keep, retire: keep },
          { keep, retire: 'f9' },
        ],
        retirements: [
          { fact, turn: 't1', quote },
          { fact: keep, turn: 't1', quote: 'walnuts no longer come at all' },
        ],
      })
    }
    const first = await distill(owner)
    expect([first.suggestions, first.rejected.length, (await facts()).length]).to.eql([2, 3, 3])
    expect((await undoDistill(owner)).withdrawn).to.equal(2)
    expect((await suggestFacts(owner)).suggestions).to.eql([])

    await distill(owner)
    const { suggestions } = await suggestFacts(owner)
    expect(suggestions.map(({ kind }) => kind)).to.eql(['merge', 'retirement'])
    await suggestFacts(owner, { keep: suggestions.map(({ id }) => id) })
    expect((await facts()).map(({ text }) => text)).to.eql(['Walnuts come by boat'])
  })

  it('takes back one run at a time, but not what the person has made their own', async () => {
    const { owner, session, facts } = await projectWithStandIn()
    await failsWith('nothing_to_undo', undoDistill(owner))
    session([{ person: JOBS }, { person: 'Walnuts come by boat' }, { person: 'Otters sleep until noon' }])
    await approveFacts(owner, { ids: [(await distill(owner)).facts[0].id] })
    await remember(owner, { fact: 'Walnuts come by boat' })
    session([{ person: 'Herons are counted on Fridays' }])
    await distill(owner)
    await undoDistill(owner)
    expect(await facts()).to.have.length(3)
    await undoDistill(owner)
    expect((await facts()).map(({ text, author }) => [text, author])).to.have.deep.members([
      [JOBS, 'claude-code (distilled)'],
      ['Walnuts come by boat', 'owner'],
    ])
    expect(await distill(owner)).to.include({ turns: 4, known: 2 })
  })

  it('asks the agent that wrote most of the turns, unless told, and takes no answer that used a tool', async () => {
    const { owner, session, model } = await projectWithStandIn(['claude', 'codex'])
    session([{ person: JOBS }], writeCodexSession)
    expect((await previewDistill(owner, { agent: 'claude' })).agent).to.equal('claude-code')
    model.answer = (lines) =>
      new Exit({
        stdout: codexOutput(
          { type: 'command_execution' },
          { type: 'agent_message', text: JSON.stringify(parrot(lines)) },
        ),
      })
    expect((await failsWith('agent_failed', distill(owner))).message).to.include('it used a tool')
    model.answer = parrot
    const { agent, facts } = await distill(owner, { model: 'small' })
    expect([agent, facts.length]).to.eql(['codex', 1])
    expect(model.calls[1].args).to.include.members([
      '--model=small',
      'mcp_servers={"the.docs"={enabled=false}}',
    ])
  })

  it('says what is wrong with an agent, a setting or a caller', async () => {
    const { owner, agent } = await projectWithStandIn()
    await failsWith('no_agent', distill(owner, { agent: 'codex' }))
    for (const name of ['cursor', 'nobody', '']) await failsWith('bad_agent', distill(owner, { agent: name }))
    for (const timeout of ['soon', '0s', '9d']) await failsWith('bad_option', distill(owner, { timeout }))
    await failsWith('bad_date', distill(owner, { since: 'lately' }))
    await failsWith('owner_only', distill(agent))
  })
})
