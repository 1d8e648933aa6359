import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import { addPrivate, forget, point, remember } from '../../src'
import { evalTasks } from '../../src/actions/eval/eval-tasks'
import { previewTasks } from '../../src/actions/eval/preview-tasks'
import { compare } from '../../src/eval/tasks/summary'
import { isRunning } from '../distill/stand-in'
import { BIN, knos, startKnos } from '../support/cli'
import { until } from '../support/distill'
import { writeProgram } from '../support/programs'
import { scratchProject } from '../support/project'
import { failsWith } from '../support/rejection'
import { repoAt } from '../support/repo'
import { cleanEnv, scratchDir, scratchMachine } from '../support/scratch'
import { type Beat, writeClaudeSession } from '../support/sessions'

const RESULT = `echo '{"type":"result","num_turns":4,"total_cost_usd":0.5,"usage":{"input_tokens":90,"output_tokens":10}}'`

/** Every byte under a folder, as text. */
function bytesUnder(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .sort()
    .filter((file) => statSync(join(folder, file)).isFile() && !file.endsWith('-shm'))
    .map((file) => `${file}\n${readFileSync(join(folder, file), 'latin1')}`)
    .join('\n')
}

describe('measuring tasks', () => {
  const [TMPDIR, programs, seen] = ['tmp', 'bin', 'seen'].map((name) => scratchDir(name))
  const pidFile = join(seen, 'pid')
  const HANG = `sleep 600 & echo $! > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; wait`
  const standIn = (body: string) => writeProgram(join(programs, 'claude'), body)
  const task = (more: object = {}) =>
    JSON.stringify({ prompt: 'Finish', commit: start, check: 'test -f done', ...more })
  const run = (more?: object, timeout?: string) =>
    evalTasks(project.owner, { content: task(more), runs: 1, timeout })
  let project: ReturnType<typeof scratchProject>
  let start: string
  let later: string

  before(async () => {
    const machine = scratchMachine({ TMPDIR, PATH: `${programs}:${cleanEnv('').PATH}` })
    project = scratchProject({ 'README.md': '# Shop\n', 'pay/rates.md': 'Rates\n' }, machine)
    const { repo, owner } = project
    const on = (day: string) => machine.advance(Date.parse(`2026-02-${day}Z`) - machine.now())
    const session = (at: string, beats: Beat[], branch = 'main') =>
      writeClaudeSession(machine.home, { directory: repo.root, at: `2026-02-${at}Z`, branch, beats })

    on('01T09:00')
    const { id } = await remember(owner, { fact: 'The courier is oldpigeon', key: 'courier' })
    await remember(owner, { fact: 'I like oldtabs', personal: true })
    await forget(owner, { id: (await remember(owner, { fact: 'We sell hiddenplums' })).id })
    await remember(owner, { fact: 'The bonus is hiddenbonus', paths: ['pay/rates.md'] })
    session(
      '01T10:00:00',
      [{ person: 'Never add oldgluten to a recipe.' }, { edit: 'README.md' }, { assistant: 'Noted.' }],
      'oldbranch',
    )
    session('01T09:30:00', [
      { person: 'Raise the hiddenwage' },
      { edit: 'pay/rates.md' },
      { assistant: 'Done.' },
    ])
    start = repo.commit('Stock oldwalnuts', { 'stock.md': 'walnuts\n' }, '2026-02-10T12:00:00Z')

    on('20T09:00')
    later = repo.commit(
      'Stock latemarzipan',
      { 'stock.md': 'latemarzipan\n', 'latefile.md': 'x\n' },
      '2026-02-20T09:00:00Z',
    )
    repo.git('tag', 'latetag')
    repo.git('gc', '-q')
    repo.git('checkout', '-qb', 'latebranch')
    session(
      '10T11:59:58',
      [
        { person: 'Begin the oldstraddle' },
        { assistant: 'Yes.' },
        ...Array(3).fill({ edit: 'latefile.md' }),
        { assistant: 'It is latestraddle.' },
      ],
      'oldbranch',
    )
    session('20T10:00:00', [{ person: 'Never add latesugar.' }, { assistant: 'Noted.' }], 'latebranch')
    await remember(owner, { fact: 'The courier is latevan', key: 'courier', supersedes: [id] })
    await remember(owner, { fact: 'I like latespaces', personal: true })
    await addPrivate(owner, { path: 'pay' })
    await point(owner)
    standIn('exit 1')
  })

  afterEach(() => {
    rmSync(pidFile, { force: true })
    expect(readdirSync(TMPDIR)).to.eql([])
  })

  it('says what it would run and spend, and runs nothing without --yes', async () => {
    standIn(`touch ${pidFile}`)
    writeFileSync(join(seen, 'tasks.jsonl'), task({ setup: `touch ${pidFile}` }))
    const { stdout } = await knos(
      project.place,
      'eval',
      'tasks',
      join(seen, 'tasks.jsonl'),
      '--max-dollars',
      '1.5',
    )
    expect(stdout)
      .to.include('2 facts and')
      .and.include('6 times')
      .and.include('$9.00')
      .and.include('test -f done')
    expect(existsSync(pidFile)).to.equal(false)
  })

  describe('a whole measurement', () => {
    const LATE = /late(marzipan|file|tag|branch|straddle|sugar|van|spaces)/g
    const HIDDEN = /hidden(plums|bonus|wage)/g
    const wordsIn = (text: string, words: RegExp) => [...new Set(text.match(words))]
    let result: Awaited<ReturnType<typeof evalTasks>>
    let original: string
    const real = () => bytesUnder(project.machine.home) + bytesUnder(project.repo.root)

    before(async () => {
      standIn(`case "$*" in *--append-system-prompt*) way=with; touch done;; *) way=without;; esac
        cp -R ../.. ${seen}/$way
        { echo "$*"; env; cat; knos ask courier; node ${BIN} ask courier; } > ${seen}/$way/given 2>&1
        ${RESULT}`)
      original = real()
      result = await run({ check: 'test -f done && test -f "$KNOS_EVAL_REPO/latefile.md"' })
    })

    it('reports passes, turns and tokens each way', () => {
      expect(result.runs.map(({ withMemory, passed }) => [withMemory, passed])).to.eql([
        [false, false],
        [true, true],
      ])
      expect(result.withMemory).to.deep.include({
        runs: 1,
        passed: 1,
        tokens: { mean: 100, least: 100, most: 100 },
      })
      expect(result.without.turns).to.include({ mean: 4 })
    })

    it('gives the memory as it stood at the commit, with a fact that was replaced since', () => {
      const memory = bytesUnder(join(seen, 'with/home'))
      for (const word of ['oldpigeon', 'oldtabs', 'oldgluten', 'oldwalnuts', 'oldstraddle'])
        expect(memory).to.include(word)
      expect(readFileSync(join(seen, 'with/given'), 'utf8')).to.include('oldgluten')
    })

    it('shows nothing later, private or forgotten, in any byte that the agent is given', () => {
      expect(wordsIn(original, LATE)).to.have.length(8)
      expect(wordsIn(original, HIDDEN)).to.have.length(3)
      for (const way of ['with', 'without']) {
        const given = bytesUnder(join(seen, way))
        expect([...wordsIn(given, LATE), ...wordsIn(given, HIDDEN)]).to.eql([])
        expect(given.includes(later) || given.includes(project.repo.root)).to.equal(false)
        const { git } = repoAt(join(seen, way, 'work/shop'))
        const objects = git('cat-file', '--batch-all-objects', '--batch-check=%(objectname)').split('\n')
        expect(objects).to.have.members(
          project.repo.git('rev-list', '--objects', '--no-object-names', start).split('\n'),
        )
        expect(git('for-each-ref', '--format=%(refname)')).to.equal('refs/heads/oldbranch')
      }
    })

    it('keeps every knos from the run without memory', () => {
      const given = bytesUnder(join(seen, 'without'))
      expect(given)
        .to.include('--strict-mcp-config --mcp-config={"mcpServers":{}}')
        .and.include('not available here')
      expect(given)
        .to.match(/^error: /m)
        .and.not.include('oldpigeon')
    })

    it("changes nothing in the person's memory, repo or home", () => {
      expect(real() === original).to.equal(true)
    })
  })

  it('refuses a bad task before it starts the agent', async () => {
    standIn(`touch ${seen}/started`)
    await failsWith('unknown_commit', run({ commit: 'f00dfeed' }))
    await failsWith('unknown_commit', run({ commit: '--all' }))
    await failsWith('bad_file', run({ check: undefined }))
    await failsWith(
      'bad_file',
      previewTasks(project.owner, { content: `${task({ name: 'a' })}\n${task({ name: 'a' })}` }),
    )
    await failsWith('bad_agent', previewTasks(project.owner, { content: task(), agent: 'cursor' }))
    await failsWith('bad_option', previewTasks(project.owner, { content: task(), runs: 0 }))
    expect((await failsWith('bad_task', run({ check: 'true' }))).message).to.include('passes before')
    expect((await failsWith('bad_task', run({ setup: 'echo no disk >&2; false' }))).message).to.include(
      'no disk',
    )
    expect((await failsWith('bad_task', run({ check: HANG }, '1s'))).message).to.include(
      'had not ended after 1s',
    )
    expect(existsSync(join(seen, 'started'))).to.equal(false)
  })

  it('ends an agent that hangs, and keeps that run when the next one cannot start', async () => {
    standIn(`[ -f ${pidFile} ] && { echo Not logged in >&2; exit 1; }; ${HANG}`)
    const { runs, unfinished } = await run({}, '2s')
    expect(runs).to.eql([
      { task: 'task 1', withMemory: false, passed: false, note: 'the agent was ended after 2s' },
    ])
    expect(unfinished).to.include({ code: 'agent_failed', message: 'Claude Code failed: Not logged in' })
    expect(isRunning(Number(readFileSync(pidFile, 'utf8')))).to.equal(false)
  })

  for (const signal of ['SIGINT', 'SIGKILL'] as const)
    it(`leaves no agent running and no clone after ${signal}`, async () => {
      standIn(HANG)
      const { child, ended } = startKnos(project.place, ['eval', 'tasks', '-', '--yes'], task())
      await until(() => existsSync(pidFile))
      const pid = Number(readFileSync(pidFile, 'utf8'))
      expect([isRunning(pid), readdirSync(TMPDIR).length]).to.eql([true, 1])
      child.kill(signal)
      const { stderr } = await ended
      if (signal === 'SIGINT') expect(stderr).to.include('The measurement was stopped.')
      await until(() => !isRunning(pid) && readdirSync(TMPDIR).length === 0)
    })

  it('gives the sample deviation, and the Wilson interval of the passes', () => {
    const runs = [2, 4, 4, 4, 5, 5, 7, 9, 5, 5].map((turns, at) => ({
      task: 'a',
      withMemory: true,
      passed: at < 8,
      turns,
    }))
    const { turns, passRate } = compare(runs).withMemory
    expect(turns).to.include({ mean: 5, least: 2, most: 9 })
    expect(turns?.deviation).to.be.closeTo(1.886, 0.001)
    expect([passRate.low.toFixed(3), passRate.high.toFixed(3)]).to.eql(['0.490', '0.943'])
  })
})
