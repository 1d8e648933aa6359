import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'chai'
import * as knos from '../../src'
import { checkoutOf } from '../../src/access/admit'
import { agentScope } from '../../src/access/scopes'
import { keyedId } from '../../src/store/memory/ids'
import { allPassages } from '../../src/store/memory/read-passages'
import { readHistory } from '../hosts/read-history'
import { asAgent, textsOf } from '../support/project'
import { repoAt } from '../support/repo'
import { scratchDir } from '../support/scratch'
import {
  appendRecords,
  type Beat,
  withDatabase,
  writeClaudeSession,
  writeCodexSession,
  writeCursorTranscript,
} from '../support/sessions'
import { expectSound, storeFile } from '../support/store-files'
import { manifestOf, restoreFixture } from './fixture'

const { reader } = manifestOf('format-1')
const COMMAND = 'curl -u admin:Zq7-mole-41x localhost'

describe('a memory in format 1', () => {
  let owner: knos.Context
  const session = (beats: Beat[], write = writeClaudeSession) =>
    write(owner.machine.home, { directory: owner.cwd, branch: 'retry', beats })
  const shared = async () =>
    (await knos.ask(owner, { question: 'otter', limit: 50, onBehalfOf: reader })).answers.map(
      ({ text }) => text,
    )

  /** Stores a host's speech as the first release did, with `src/post.ts` under each exchange that edited it. */
  async function storeAsReleased(host = 'claude-code') {
    const { events } = await readHistory(host, owner.machine)
    withDatabase(storeFile(owner.machine, 'memory.db'), (database) => {
      const run = (query: string, ...values: unknown[]) =>
        database.prepare(query).run(...values).lastInsertRowid
      const key = JSON.parse(
        database.prepare("SELECT value FROM reference WHERE name = 'key'").pluck().get() as string,
      )
      let origin: unknown
      for (const event of events.filter(({ edition }) => !edition)) {
        if (event.type === 'touch' && event.action === 'edited')
          run("INSERT INTO origin_paths SELECT ?, id, true FROM paths WHERE path = 'src/post.ts'", origin)
        if (event.type !== 'turn') continue
        const { session, at, speaker, text } = event
        if (speaker === 'person' || !origin)
          origin = run(
            "INSERT INTO origins VALUES (NULL, 'session', ?, ?, ?, ?, NULL)",
            session,
            event.key,
            at,
            host,
          )
        const seq = run(
          "INSERT INTO passages VALUES (NULL, ?, ?, 'session', ?, NULL, NULL, 0, 0)",
          keyedId({ key }, 'session', event.key, text),
          origin,
          at,
        )
        run("INSERT INTO journal VALUES (NULL, 'session', ?, ?, ?, ?, NULL)", seq, at, speaker, text)
      }
      // The word index is then built afresh.
      run("DELETE FROM state WHERE name = 'terms'")
    })
  }

  beforeEach(() => {
    owner = restoreFixture('format-1')
    withDatabase(storeFile(owner.machine, 'access.db'), (database) =>
      database.exec('UPDATE shares SET sessions = 1'),
    )
  })
  afterEach(() => {
    owner.close()
    expectSound(owner.machine)
  })

  it('hides what today’s rules find in its turns and in their tool output, from the first answer on', async () => {
    const edit = { edit: 'src/post.ts' }
    session([{ person: 'otter plain' }, edit])
    session([
      { person: 'Pay?' },
      edit,
      { run: 'grep -r ledger .', prints: './pay/salaries.md:The ledger' },
      { assistant: 'otter pay' },
    ])
    session([{ person: 'Env?' }, edit, { run: 'env', prints: 'DB_PASSWORD=vK8qz2-Lm4x' }])
    const deleted = session([
      { person: 'otter kept' },
      edit,
      { assistant: `otter ${COMMAND}` },
      { assistant: 'otter vK8qz2-Lm4x' },
    ])
    await storeAsReleased()
    rmSync(deleted.file)

    expect(await shared()).to.have.members(['otter plain', 'otter kept'])
    expect(await textsOf(asAgent(owner), 'otter')).to.have.members(['otter plain', 'otter kept'])
    expect(await textsOf(owner, 'otter')).to.have.length(5)
  })

  it('hides a personal fact in which today’s rules find a credential', async () => {
    withDatabase(storeFile(owner.machine, 'personal.db'), (database) =>
      database.prepare('UPDATE facts SET about = ?').run(COMMAND),
    )
    expect((await knos.brief(asAgent(owner))).text).not.to.match(/from the bottom/)
    expect(await textsOf(asAgent(owner), 'bottom')).to.eql([])
    expect(await textsOf(owner, 'bottom')).to.eql(['I read a ledger from the bottom'])
  })

  it('gives an agent nothing until it has been judged, which any action sees to', async () => {
    expect(() => agentScope(checkoutOf(owner))).to.throw(/earlier knos/)
    await knos.remember(asAgent(owner), { fact: 'Otters audit the ledger' })
    expect(() => agentScope(checkoutOf(owner))).not.to.throw()
  })

  it('gives its status in a worktree that was never read', async () => {
    const cwd = join(scratchDir('trees'), 'retry')
    checkoutOf(owner)
    repoAt(owner.cwd).git('worktree', 'add', '-q', '-b', 'retry-tree', cwd)
    expect((await knos.status({ ...owner, cwd })).counts.fact).to.be.above(0)
  })

  it('gains the new material in order and without doubles, outside its share until that is made again', async () => {
    session([
      { person: 'otter ask' },
      { edit: 'src/post.ts' },
      { plan: 'otter plan' },
      { run: 'make', prints: 'otter error', exit: 2 },
      { assistant: 'otter reply' },
    ])
    session([{ person: 'otter found' }, { run: 'make find', prints: 'src/post.ts:1:export' }])
    // As if the file was not yet on disk when the release read this.
    session([{ person: 'otter listed' }, { shell: 'wc src/append.md' }])
    await storeAsReleased()
    expect(await shared()).to.have.members(['otter ask', 'otter reply'])

    const { answers } = await knos.ask(owner, { question: 'otter', limit: 50 })
    expect(answers).to.have.length(6)
    const opened = await knos.show(owner, {
      ref: answers.find(({ text }) => text === 'otter plan')?.id ?? '',
    })
    const { before: earlier = [], after = [] } = opened.answers[0]
    expect([...earlier, ...after].map(({ text }) => text)).to.eql([
      'otter ask',
      '$ make\notter error',
      'otter reply',
    ])

    session([{ person: 'otter later' }, { edit: 'src/post.ts' }, { plan: 'otter later plan' }])
    const before = ['otter ask', 'otter reply', 'otter later']
    expect(await shared()).to.have.members(before)
    await knos.share(owner, { folders: ['src'], reader, sessions: true })
    expect(await shared()).to.have.members([
      ...before,
      'otter plan',
      'otter later plan',
      'otter found',
      'otter listed',
    ])
  })

  it('judges the right exchange of a transcript that has no times', async () => {
    const opened = { shell: `python3 -c "open('.env')"` }
    repoAt(owner.cwd).write({ '.env': '' })
    const chat = session(
      [{ person: 'otter first' }, opened, { person: 'otter second' }],
      writeCursorTranscript,
    )
    await storeAsReleased('cursor')
    chat.append({ assistant: 'Done.' })
    expect(await textsOf(asAgent(owner), 'otter')).to.eql(['otter second'])
  })

  it('archives the verdict of a guardian that it had stored', async () => {
    const { file } = session([], writeCodexSession)
    rmSync(file)
    const line = (type: string, payload: object) => ({ timestamp: '2026-03-01T11:00:00Z', type, payload })
    appendRecords(
      file,
      line('session_meta', { id: 'g', cwd: owner.cwd, source: { subagent: { other: 'guardian' } } }),
      line('event_msg', { type: 'agent_message', message: 'otter verdict' }),
    )
    await storeAsReleased('codex')
    expect(await textsOf(owner, 'otter')).to.eql([])
    const stored = allPassages(agentScope(checkoutOf(owner)), { archived: true })
    expect(stored.map(({ text }) => text)).to.include('otter verdict')
  })
})
