import { expect } from 'chai'
import { agentScope, teammateScope } from '../../src/access/scopes'
import { ask } from '../../src/actions/ask'
import { point } from '../../src/actions/point'
import { findRepo } from '../../src/repo/find-repo'
import { isFixed } from '../../src/store/memory/failures'
import { dropHistoryMarks } from '../../src/store/memory/histories'
import { allPassages } from '../../src/store/memory/read-passages'
import { asAgent, scratchProject } from '../support/project'
import { type Beat, FORMATS_WITH_OUTPUT, type SessionWriter, writeClaudeSession } from '../support/sessions'

const RED = [
  '  ✔ reports an error',
  '',
  '  1 failing',
  '',
  '  1) retries:',
  '     Error: read ECONNRESET',
].join('\n')
const GRANT = { folder: 'src', branch: 'main', commits: 'related', sessions: true } as const

async function read(beats: Beat[], write: SessionWriter = writeClaudeSession) {
  const { repo, machine, owner } = scratchProject({ 'src/queue.ts': '' })
  const session = write(machine.home, { directory: repo.root, branch: 'retry', beats })
  await point(owner)
  const checkout = await owner.projects.checkout(findRepo(machine, repo.root))
  const turns = (scope = agentScope(checkout)) =>
    allPassages(scope, { kinds: ['session'] }).sort((a, b) => a.seq - b.seq)
  return { owner, session, checkout, turns }
}

describe('what a session holds besides speech', () => {
  const beats: Beat[] = [
    { person: 'Add retries' },
    { edit: 'src/queue.ts' },
    { plan: '# Retry twice' },
    { todos: { 'Write it': true, 'Test it': false } },
    { run: 'npm  test', prints: RED, exit: 1 },
  ]

  it('is stored as a plan, a checklist and the first error lines, each with its branch', async () => {
    const { turns } = await read([...beats, { branch: 'main' }, { assistant: 'Stuck.' }])
    expect(turns().map(({ part, branch, text }) => [part, branch, text])).to.eql([
      [null, 'retry', 'Add retries'],
      ['plan', 'retry', '# Retry twice'],
      ['todos', 'retry', '- [x] Write it\n- [ ] Test it'],
      ['error', 'retry', '$ npm test\n  1 failing\n  1) retries:\n     Error: read ECONNRESET'],
      [null, 'main', 'Stuck.'],
    ])
  })

  for (const { name, write } of FORMATS_WITH_OUTPUT)
    it(`is read from ${name}, with only the last list of an exchange, and once however often it is read`, async () => {
      const { owner, session, checkout, turns } = await read(
        [beats[0], { todos: { 'Write it': false } }, ...beats.slice(1)],
        write,
      )
      expect(turns().map(({ part, text }) => [part, text.slice(0, 22)])).to.eql([
        [null, 'Add retries'],
        ['plan', '# Retry twice'],
        ['todos', '- [x] Write it\n- [ ] T'],
        ['error', '$ npm test\n  1 failing'],
      ])
      expect(turns()[0].branch).to.equal(/Gemini|OpenCode/.test(name) ? null : 'retry')
      session.append({ run: 'npm test' })
      dropHistoryMarks(checkout.store, session.file)
      await point(owner)
      expect(turns().map((turn) => isFixed(agentScope(checkout), turn))).to.eql([false, false, false, true])
    })

  it('answers whether a failure was seen before with it and with what was said next', async () => {
    const { owner } = await read([...beats, { assistant: 'The stub closes too early.' }])
    const [first] = (await ask(asAgent(owner), { question: 'Have we seen read ECONNRESET before?' })).answers
    expect(first.text).to.match(/^\$ npm test.*ECONNRESET/s)
    expect(first.after?.map(({ text }) => text)).to.eql(['The stub closes too early.'])
  })

  it('takes a red run for a failure when a filter hides its exit code, but not a log that is shown', async () => {
    const { checkout, turns } = await read([
      { run: 'cat old.log | tail', prints: RED },
      { run: 'grep otter README.md', exit: 1 },
      { run: 'npm test 2>&1 | tail -20', prints: RED },
      { run: 'npm test', prints: '2 passing' },
    ])
    expect(turns().map((turn) => [turn.text.split('\n')[0], isFixed(agentScope(checkout), turn)])).to.eql([
      ['$ npm test 2>&1 | tail -20', true],
    ])
  })

  it('counts a failure as fixed once the same command succeeds after it, where the reader can see', async () => {
    const { owner, session, checkout, turns } = await read([
      { run: 'npm test' },
      ...beats,
      { run: 'npm run lint' },
    ])
    const fixedAfter = async (...more: Beat[]) => {
      session.append(...more)
      await point(owner)
      return turns().flatMap((turn) => (turn.part === 'error' ? isFixed(agentScope(checkout), turn) : []))
    }
    expect(await fixedAfter()).to.eql([false])
    expect(await fixedAfter({ person: 'Look' }, { read: '.env' }, { run: 'npm test' })).to.eql([false])
    expect(await fixedAfter({ person: 'Again' }, { run: 'npm test 2>&1' })).to.eql([true])
    expect(await fixedAfter({ run: 'npm test', prints: RED, exit: 1 })).to.eql([true, false])
  })

  it('is shared without error lines or branch, and not at all under a share of the first edition', async () => {
    const { checkout, turns } = await read(beats)
    const shared = (terms: object) =>
      turns(teammateScope(checkout, [{ ...GRANT, ...terms }])).map(({ part, branch }) => [part, branch])
    expect(shared({})).to.eql([
      [null, null],
      ['plan', null],
      ['todos', null],
    ])
    expect(shared({ edition: 1 })).to.eql([[null, null]])
  })
})
