import { existsSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { brief } from '../../src/actions/agents/brief'
import { ask } from '../../src/actions/ask'
import { claim } from '../../src/actions/claim'
import { done } from '../../src/actions/done'
import { exportFacts } from '../../src/actions/facts/export-facts'
import { forget } from '../../src/actions/forget'
import { remember } from '../../src/actions/remember'
import { sessions } from '../../src/actions/sessions'
import { show } from '../../src/actions/show'
import { excerpt } from '../../src/brief/excerpt'
import { readResumeQuestion } from '../../src/brief/resume-question'
import { DAY, isoTime } from '../../src/text/time'
import { connectAgent } from '../support/mcp'
import { asAgent } from '../support/project'
import { scratchDir } from '../support/scratch'
import type { Beat } from '../support/sessions'
import { SESSION_FORMATS } from '../support/sessions'
import { RED_DAY, startWeek } from './week'

const edits = (request: string, path: string, reply = 'That is in place.'): Beat[] => [
  { person: request },
  { edit: path },
  { assistant: reply },
]

describe('where work stopped', () => {
  it('has the last request, the closing reply, open to-dos, the failure and uncommitted files, each cited', async () => {
    const { session, repo, agent } = await startWeek()
    session(2, RED_DAY)
    repo.write({ 'src/limit.js': 'changed', 'src/new file.js': 'new', 'README.md': null })
    const { text, stopped, uncommitted } = await brief(agent)
    expect(text).to.match(
      /stopped on main.*First request: "Add a rate.*Last request: "Make the window.*Closing reply: "The reset uses.*\[ \] Reset the window.*\$ npm test.*expected 429/s,
    )
    expect(text).not.to.match(/Count requests|see you/)
    expect(uncommitted).to.eql(['src/limit.js', 'README.md', 'src/new file.js'])
    expect(stopped).to.have.length(5)
    for (const { id, text: quoted } of stopped) {
      expect(text).to.include(id)
      expect((await show(agent, { ref: id })).answers[0].text).to.equal(quoted)
    }
  })

  for (const { name, write } of SESSION_FORMATS)
    it(`is found in a session of ${name}`, async () => {
      const { machine, repo, briefed } = await startWeek()
      write(machine.home, {
        directory: repo.root,
        beats: edits('Rename the cart.', join(repo.root, 'src/limit.js'), 'Half of the callers use it.'),
      })
      expect(await briefed()).to.match(
        /Last request: "Rename the cart.".*Closing reply: "Half of the callers.*It edited: src.limit.js/s,
      )
    })

  const mends: Record<string, Beat[]> = {
    'the command passes': [{ run: 'npm test' }],
    'a reply says that all pass': [{ assistant: 'All 12 tests pass now.' }],
  }
  for (const [when, beats] of Object.entries(mends))
    it(`drops a failure once ${when}`, async () => {
      const { session, briefed } = await startWeek()
      const day = session(2, RED_DAY)
      expect(await briefed()).to.include('expected 429')
      day.append(...beats)
      expect(await briefed()).not.to.include('expected 429')
    })

  it('takes a failed look around for no failure, and a later session for a fix', async () => {
    const { session, briefed } = await startWeek()
    session(2, RED_DAY).append({ run: 'ls docs', prints: 'ls: cannot access docs', exit: 2 })
    expect(await briefed())
      .to.include('expected 429')
      .and.not.include('ls docs')
    session(3, [{ person: 'Run the tests.' }, { run: 'npm test' }, { assistant: 'Green.' }])
    expect(await briefed())
      .to.include('Reset the window')
      .and.not.include('expected 429')
  })

  it('is not hidden by a later question, nor by later work on other files', async () => {
    const { session, briefed } = await startWeek()
    session(2, RED_DAY)
    session(3, [{ person: 'What is an ETag?' }, { assistant: 'A version tag.' }])
    expect(await briefed()).to.match(/Last request: "Make the window.*Asked since.*ETag/s)
    session(4, edits('Fix the typo.', 'README.md'))
    expect(await briefed()).to.match(
      /Last request: "Fix the typo.*Also left unfinished.*rate limiter.*failing: \$ npm test/s,
    )
    session(5, edits('Finish the limiter.', 'src/limit.js'))
    expect(await briefed()).not.to.include('unfinished')
  })

  it('follows the branch, and gives each other unfinished branch a line until it is deleted', async () => {
    const { session, repo, agent, briefed } = await startWeek()
    for (const branch of ['limiter', 'docs']) repo.git('branch', branch)
    session(1, edits('Fix the typo.', 'README.md'))
    session(2, RED_DAY, { branch: 'limiter' })
    for (let day = 3; day < 15; day++) session(day, edits('Write the guide.', 'guide.md'), { branch: 'docs' })
    repo.git('pack-refs', '--all')
    const { text, unfinished } = await brief(agent)
    expect(text).to.include('Last request: "Fix the typo."')
    expect(unfinished.map(({ branch, outcome }) => [branch, outcome])).to.eql([['limiter', 'failing']])
    repo.git('switch', '-q', 'limiter')
    expect(await briefed()).to.match(/stopped on limiter.*Make the window/s)
    repo.git('switch', '-qc', 'fresh')
    repo.git('branch', '-D', 'limiter')
    expect(await briefed())
      .to.match(/No session has ended on fresh.*on docs.*Write the guide/s)
      .and.not.include('limiter')
  })

  it('keeps both ends of a long reply', () => {
    const reply = `I moved the parser to its own file. ${'Some detail follows here. '.repeat(50)}The lexer is still to do.`
    expect(excerpt(reply, 120))
      .to.match(/^I moved the parser.* … .*lexer is still to do\.$/)
      .and.have.length.at.most(120)
  })

  it('keeps what is left to do from the middle of a long reply', () => {
    const detail = 'Some detail follows here. '.repeat(20)
    const reply = `I moved the parser. ${detail}\nLeft to do:\n- the lexer\n- the docs\n${detail}Shall I go on?`
    expect(excerpt(reply, 160))
      .to.match(/^I moved.*Left to do: - the lexer - the docs.*go on\?$/)
      .and.have.length.at.most(160)
    expect(excerpt('word '.repeat(99), 50)).to.have.length.within(40, 50)
  })

  it("lists uncommitted files without running the repo's filters", async () => {
    const { repo, agent } = await startWeek()
    const ran = join(scratchDir(), 'ran')
    repo.commit('Filter', { '.gitattributes': '*.md filter=spy\n' })
    repo.git('config', 'filter.spy.clean', `touch '${ran}'; cat`)
    repo.git('config', 'filter.spy.required', 'true')
    repo.write({ 'src/limit.js': 'changed' })
    utimesSync(join(repo.root, 'README.md'), 1, 1)
    expect([(await brief(agent)).uncommitted, existsSync(ran)]).to.eql([['src/limit.js'], false])
    repo.git('status')
    expect(existsSync(ran)).to.equal(true)
  })
})

describe('asking where work stopped', () => {
  it('gets the same material, however it is put, and never the question itself', async () => {
    const { session, repo, agent } = await startWeek()
    session(2, RED_DAY)
    session(3, [{ person: 'Where did we leave off?' }])
    repo.write({ 'src/limit.js': 'changed' })
    for (const question of [
      'Where did we leave off?',
      'ok so where were we',
      'What was I working on?',
      "what's left to do?",
      'Recap the last session',
      'what was I doing yesterday?',
    ]) {
      const yesterday = {
        ...agent,
        machine: { ...agent.machine, now: () => Date.parse('2026-03-03T12:00Z') },
      }
      const { answers, message } = await ask(yesterday, { question })
      expect(answers.map(({ text }) => text).join('\n'), question).to.match(
        /^Make the window.*wrong clock.*Reset the window.*429/s,
      )
      expect(message).to.equal('Uncommitted now: src/limit.js')
    }
  })

  it('keeps to the day or the topic that is named', async () => {
    const { session, agent } = await startWeek()
    session(2, RED_DAY)
    session(9, edits('Fix the typo.', 'README.md'))
    const first = async (question: string) => (await ask(agent, { question })).answers[0].text
    expect(await first('Where did we leave off?')).to.equal('Fix the typo.')
    expect(await first('Where did we leave off with the rate limiter?')).to.include('Make the window')
    expect(await first('What did I do on 2026-03-02?')).to.include('Make the window')
  })

  it('leaves other questions to the search', () => {
    for (const question of [
      'Where are we storing sessions?',
      'What did we do about retries?',
      'What is next() for?',
      'where is the last session id kept?',
    ])
      expect(readResumeQuestion(question), question).to.equal(undefined)
  })
})

describe('the list of sessions', () => {
  it('gives host, branch, first request and outcome, and an id that show opens', async () => {
    const { session, owner } = await startWeek()
    session(2, RED_DAY, { branch: 'limiter', id: '0199aaaa-1111' })
    session(3, edits('Fix the typo.', 'README.md'), { id: '0199aaaa-2222' })
    session(4, [{ person: 'Bump the version.' }], { id: 'bbbbbbbb-3333' })
    const listed = (await sessions(owner)).sessions
    expect(
      listed.map(({ ref, host, branch, request, outcome }) => [ref, host, branch, request, outcome]),
    ).to.eql([
      ['bbbbbbbb', 'claude-code', 'main', 'Bump the version.', 'interrupted'],
      ['0199aaaa-2222', 'claude-code', 'main', 'Fix the typo.', 'answered'],
      ['0199aaaa-1111', 'claude-code', 'limiter', 'Add a rate limiter to the API.', 'failing'],
    ])
    const opened = async (ref: string) => (await show(owner, { ref })).answers.map(({ text }) => text)
    expect(await opened('bbbbbbbb')).to.eql(['Bump the version.'])
    expect(await opened('0199aaaa-2222:2')).to.eql(['That is in place.'])
    expect([await opened('0199aaaa'), await opened('bbb')]).to.eql([[], []])
    for (const only of [{ branch: 'limiter' }, { since: '2026-03-04' }, { limit: 1 }])
      expect((await sessions(owner, only)).sessions).to.have.length(1)
  })

  it('opens a long session in parts', async () => {
    const { session, owner } = await startWeek()
    const { id } = session(
      2,
      Array.from({ length: 230 }, (_, at) => ({ person: `Step ${at + 1}` })),
    )
    const { answers, next = '' } = await show(owner, { ref: id })
    const rest = await show(owner, { ref: next })
    expect([answers.length, rest.answers[0].text, rest.answers.length, rest.next]).to.eql([
      200,
      'Step 201',
      30,
      undefined,
    ])
  })
})

describe('a note', () => {
  it("opens the next brief on its branch, replaces its author's last, and leaves facts alone", async () => {
    const { owner, agent, repo, machine, briefed } = await startWeek()
    await remember(owner, { fact: 'The timeout is 30 seconds.', kind: 'state' })
    await claim(agent, { topic: 'limiter' })
    await done(agent, { note: 'Try the fake clock.' })
    machine.advance(1000)
    await done(asAgent(owner, 'other'), { note: 'The docs are half done.' })
    machine.advance(1000)
    const { data } = await (await connectAgent(agent)).call('done', {
      note: 'The timeout is now 60 seconds.',
    })
    expect(await briefed())
      .to.match(
        new RegExp(`${data.noteId}.*Note from other.*half done.*State:\n- The timeout is 30[^\n]*$`, 's'),
      )
      .and.not.include('fake clock')
    expect((await ask(agent, { question: 'where were we?' })).answers[0].id).to.equal(data.noteId)
    expect((await exportFacts(owner, { format: 'jsonl' })).content)
      .to.include('30 seconds')
      .and.not.include('half done')
    await forget(agent, { id: data.noteId })
    expect(await briefed()).not.to.include('60 seconds')
    repo.git('switch', '-qc', 'other')
    expect(await briefed()).not.to.include('Note from')
  })

  it('has had its turn after two more sessions of work', async () => {
    const { agent, session, briefed } = await startWeek()
    await done(agent, { note: 'Try the fake clock.' })
    const later = (days: number) =>
      session(1, edits('Fix the typo.', 'README.md'), { at: isoTime(Date.now() + days * DAY) })
    later(1)
    expect(await briefed()).to.include('fake clock')
    later(2)
    expect(await briefed()).not.to.include('fake clock')
  })

  it('that is too long releases nothing', async () => {
    const { agent } = await startWeek()
    await claim(agent, { topic: 'limiter' })
    expect(await done(agent, { note: 'x'.repeat(5000) }).catch(({ code }) => code)).to.equal('too_large')
    expect((await done(agent)).released).to.have.length(1)
  })
})
