import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect } from 'chai'
import { scratchDir, scratchMachine } from '../support/scratch'
import {
  appendRecords,
  cursorDatabase,
  setCursorKeys,
  withDatabase,
  writeClaudeSession,
  writeCodexSession,
  writeCursorChat,
  writeCursorTranscript,
  writeOpenCodeSession,
} from '../support/sessions'
import { historyReader, readHistory } from './read-history'

const directory = '/a/shop'
const timestamp = '2026-03-01T11:00:00Z'
const beats = [{ person: 'Why?' }, { read: '.env' }, { assistant: 'Because.' }]
const SAID = ['person: Why?', 'assistant: Because.']

describe("Claude Code's history", () => {
  const user = (content: unknown, more = {}) => ({
    type: 'user',
    cwd: directory,
    message: { content },
    ...more,
  })

  it('drops what the host wrote in the name of the person or the assistant', async () => {
    const machine = scratchMachine({ CLAUDE_CONFIG_DIR: scratchDir() })
    appendRecords(
      join(machine.env.CLAUDE_CONFIG_DIR, 'projects/x/s.jsonl'),
      { type: 'summary', summary: 'noise' },
      { type: 'api-request-blob', message: { role: 'user', content: 'noise' } },
      user('noise', { isMeta: true }),
      user('noise', { isCompactSummary: true }),
      user('[Request interrupted by user for tool use]'),
      user('<command-name>/model</command-name>\n<command-args>noise</command-args>'),
      user('<ide_opened_file>noise</ide_opened_file>Real words'),
      { type: 'assistant', isApiErrorMessage: true, message: { content: [{ type: 'text', text: 'noise' }] } },
      { type: 'assistant', message: { content: [{ type: 'thinking', thinking: 'noise' }] } },
      { type: 'attachment', attachment: { type: 'hook_additional_context', content: ['noise'] } },
      { type: 'attachment', attachment: { type: 'queued_command', prompt: 'Typed meanwhile' } },
    )
    expect((await readHistory('claude-code', machine)).said).to.eql([
      'person: Real words',
      'person: Typed meanwhile',
    ])
  })

  it('sees files that reached the model without a Read', async () => {
    const machine = scratchMachine()
    writeFileSync(join(machine.home, 'notes.md'), '')
    appendRecords(
      join(machine.home, '.claude/projects/x/s.jsonl'),
      user('<bash-input>cat .env</bash-input>'),
      user('<ide_selection>The user selected the lines 1 to 2 from /a/key.pem:\nabc</ide_selection>'),
      user([], { toolUseResult: { mode: 'content', content: 'conf/db.yml:3:password' } }),
      user('Ask @someone about @~/notes.md.'),
      { type: 'attachment', attachment: { type: 'file', filename: '/a/shop/plan.md' } },
    )
    expect((await readHistory('claude-code', machine)).touches.map(({ path }) => path)).to.eql([
      '/a/shop/.env',
      '/a/key.pem',
      '/a/shop/conf/db.yml',
      join(machine.home, 'notes.md'),
      '/a/shop/plan.md',
    ])
  })

  it('repeats the keys and touches of a fork under its own session', async () => {
    const machine = scratchMachine()
    const { file, id } = writeClaudeSession(machine.home, { directory, beats })
    writeFileSync(join(dirname(file), 'fork.jsonl'), readFileSync(file, 'utf8').replaceAll(id, 'fork'))
    const { said, touches } = await readHistory('claude-code', machine)
    expect(said).to.eql(SAID)
    expect(touches.map(({ session }) => session)).to.have.members([id, 'fork'])
  })

  it("reads subagents after their parent, and never takes their prompt for the person's", async () => {
    const machine = scratchMachine()
    const { file } = writeClaudeSession(machine.home, { directory, id: 'z', beats })
    const side = { isSidechain: true, sessionId: 'z' }
    for (const [text, path] of [
      ['New', 'z/subagents/workflows/w/agent-1.jsonl'],
      ['Old', 'agent-2.jsonl'],
    ])
      appendRecords(join(dirname(file), path), user('Look', side), { ...user(text, side), type: 'assistant' })
    const { said, turns } = await readHistory('claude-code', machine)
    expect(said).to.eql([...SAID, 'assistant: Old', 'assistant: New'])
    expect(turns.every(({ session }) => session === 'z')).to.equal(true)
  })
})

describe("Codex's history", () => {
  const rollout = (home: string, id: string, meta: object, ...records: object[]) =>
    appendRecords(
      join(home, `.codex/sessions/2026/03/02/rollout-2026-03-02T00-00-00-${id}.jsonl`),
      { timestamp, type: 'session_meta', payload: { id, cwd: directory, ...meta } },
      ...records,
    )
  const completed = (item: object) => ({ type: 'event_msg', payload: { type: 'item_completed', item } })
  const spoken = (type: string, text: string) => completed({ type, content: [{ type: 'Text', text }] })

  /** A zstd frame of one stored block, which needs no compressor. */
  const zstd = (bytes: Buffer) => {
    const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0])
    header.writeUIntLE((bytes.length << 3) | 1, 6, 3)
    return Buffer.concat([header, bytes])
  }

  it('reads a compressed rollout once, beside its plain copy or alone', async () => {
    const machine = scratchMachine()
    const { file } = writeCodexSession(machine.home, { directory, beats })
    writeFileSync(`${file}.zst`, zstd(readFileSync(file)))
    const plain = await readHistory('codex', machine)
    rmSync(file)
    expect(plain.turns).to.have.length(2)
    expect((await readHistory('codex', machine)).events).to.eql(plain.events)
  })

  it('gives a replayed turn the key it had in the parent', async () => {
    const machine = scratchMachine()
    const parent = writeCodexSession(machine.home, { directory, beats })
    const replay = readFileSync(parent.file, 'utf8').trim().split('\n')
    rollout(machine.home, 'fork', {}, ...replay.map((line) => ({ ...JSON.parse(line), timestamp })))
    const { said, touches } = await readHistory('codex', machine)
    expect(said).to.eql(SAID)
    expect(touches.map(({ session }) => session)).to.eql([parent.id, 'fork'])
  })

  it('gives a fork that copies nothing the touches of its parent', async () => {
    const machine = scratchMachine()
    const parent = writeCodexSession(machine.home, { directory, beats })
    parent.append({ read: 'after-the-fork', at: '2026-03-05T00:00:00Z' })
    rollout(
      machine.home,
      'fork',
      { history_mode: 'paginated', forked_from_id: parent.id },
      spoken('UserMessage', '# Context from my IDE setup:\nnoise\n## My request for Codex:\nGo on'),
      completed({ type: 'FileChange', changes: { '/a/shop/q.ts': {} } }),
    )
    const { said, touches } = await readHistory('codex', machine)
    expect(said).to.eql([...SAID, 'person: Go on'])
    expect(touches.filter(({ session }) => session === 'fork').map(({ path }) => path)).to.eql([
      '/a/shop/.env',
      '/a/shop/q.ts',
    ])
  })

  it("files a subagent's words under its parent", async () => {
    const machine = scratchMachine()
    const source = { subagent: { thread_spawn: { parent_thread_id: 'parent' } } }
    rollout(machine.home, 'child', { source }, spoken('UserMessage', 'Look'), spoken('AgentMessage', 'Found'))
    const { turns } = await readHistory('codex', machine)
    expect(turns.map(({ session, text }) => [session, text])).to.eql([['parent', 'Found']])
  })

  it('reads the oldest files, which have no envelope and no events', async () => {
    const machine = scratchMachine()
    const message = (role: string, text: string) => ({
      type: 'message',
      role,
      content: [{ type: 'input_text', text }],
    })
    appendRecords(
      join(machine.home, '.codex/archived_sessions/rollout-old.jsonl'),
      { id: 'old', timestamp },
      message('user', `<environment_context><cwd>${directory}</cwd></environment_context>`),
      message('user', 'Why?'),
      { type: 'local_shell_call', action: { command: ['bash', '-lc', 'cat .env'] } },
      message('assistant', 'Because.'),
    )
    expect(await readHistory('codex', machine)).to.deep.include({
      said: SAID,
      touched: ['read /a/shop/.env'],
    })
  })
})

describe("Gemini CLI's history", () => {
  const messages = [
    {
      id: 'a',
      timestamp,
      type: 'user',
      content: 'Why?\n--- Content from referenced files ---\nContent from @.env:\nnoise',
    },
    { id: 'b', timestamp, type: 'info', content: 'noise' },
    { id: 'c', timestamp, type: 'gemini', content: 'Because.', thoughts: [{ description: 'noise' }] },
  ]

  it('reads the older document, finding its directory by hash, and once if it is resumed as a log', async () => {
    const machine = scratchMachine()
    const projectHash = createHash('sha256').update(directory).digest('hex')
    const chats = join(machine.home, '.gemini/tmp', projectHash, 'chats')
    appendRecords(join(chats, 'session-1.json'), { sessionId: 'g', projectHash, messages })
    appendRecords(join(chats, 'session-1.jsonl'), { sessionId: 'g', projectHash }, { $set: { messages } })
    const found = await readHistory('gemini-cli', machine, ['/a', directory])
    expect(found).to.deep.include({ said: SAID, touched: ['read /a/shop/.env'] })
  })

  it('finds the directory in projects.json, and counts a refused edit as a read', async () => {
    const machine = scratchMachine()
    const toolCalls = [{ name: 'write_file', args: { file_path: 'q.ts' }, status: 'error' }]
    appendRecords(join(machine.home, '.gemini/projects.json'), { projects: { [directory]: 'shop' } })
    appendRecords(
      join(machine.home, '.gemini/tmp/shop/chats/g/sub.jsonl'),
      { sessionId: 's' },
      { ...messages[2], toolCalls },
    )
    const { touches } = await readHistory('gemini-cli', machine)
    expect(touches).to.have.length(1)
    expect(touches[0]).to.include({ session: 'g', action: 'read', path: '/a/shop/q.ts' })
  })
})

describe("Cursor's history", () => {
  const conversation = [
    { type: 1, text: 'Why?', context: { fileSelections: [{ uri: { fsPath: '/a/shop/.env' } }] } },
    { type: 2, text: 'Because.' },
  ]
  const workspace = (file: string) => {
    const folder = join(file, '../../workspaceStorage/w1')
    appendRecords(join(folder, 'workspace.json'), { folder: 'file:///a/my%20shop' })
    return folder
  }
  const LAYOUTS: Record<string, (file: string) => void> = {
    "its workspace's own database": (file) =>
      setCursorKeys(join(workspace(file), 'state.vscdb'), 'ItemTable', {
        'composer.composerData': { allComposers: [{ composerId: 'c' }] },
      }),
    'the list of headers': (file) =>
      setCursorKeys(file, 'ItemTable', {
        'composer.composerHeaders': {
          allComposers: [{ composerId: 'c', workspaceIdentifier: { uri: { fsPath: '/a/my shop' } } }],
        },
      }),
    'the table of headers': (file) => {
      workspace(file)
      withDatabase(file, (database) =>
        database.exec("CREATE TABLE composerHeaders AS SELECT 'c' AS composerId, 'w1' AS workspaceId"),
      )
    },
  }
  for (const [layout, arrange] of Object.entries(LAYOUTS))
    it(`finds the folder of an inline chat in ${layout}`, async () => {
      const machine = scratchMachine()
      const file = cursorDatabase(machine.home)
      setCursorKeys(file, 'cursorDiskKV', {
        'composerData:c': { createdAt: 5000, conversation },
        'composerData:x': null,
      })
      arrange(file)
      const { said, touched, turns } = await readHistory('cursor', machine)
      expect({ said, touched }).to.eql({ said: SAID, touched: ['read /a/shop/.env'] })
      expect(turns[0]).to.include({ directory: '/a/my shop', at: 5000 })
    })

  it('waits for the end of a reply that is still being written', async () => {
    const machine = scratchMachine()
    const read = await historyReader('cursor', machine)
    const save = (status: string, text: string) =>
      setCursorKeys(cursorDatabase(machine.home), 'cursorDiskKV', {
        'composerData:c': { status, conversation: [conversation[0], { type: 2, text }] },
      })
    save('generating', 'Bec')
    expect(read().said).to.eql(['person: Why?'])
    save('completed', 'Because.')
    expect(read().said).to.eql(['assistant: Because.'])
  })

  it('keeps a chat once when it is in both the database and a transcript', async () => {
    const machine = scratchMachine()
    for (const write of [writeCursorChat, writeCursorTranscript])
      write(machine.home, { directory, id: 'c', beats })
    expect((await readHistory('cursor', machine)).said).to.eql(SAID)
  })

  it('names no directory for a transcript whose folder name fits two', async () => {
    const machine = scratchMachine()
    const parent = scratchDir()
    for (const name of ['my_app', 'my-app']) mkdirSync(join(parent, name))
    writeCursorTranscript(machine.home, { directory: join(parent, 'my_app'), beats })
    expect((await readHistory('cursor', machine)).turns[0].directory).to.equal('')
  })

  it('is looked for where macOS and Windows keep it', async () => {
    for (const [platform, folder] of [
      ['darwin', 'Library/Application Support'],
      ['win32', 'AppData/Roaming'],
    ] as const) {
      const machine = { ...scratchMachine(), platform }
      const file = join(machine.home, folder, 'Cursor/User/globalStorage/state.vscdb')
      setCursorKeys(file, 'cursorDiskKV', { 'composerData:c': { conversation } })
      expect((await readHistory('cursor', machine)).said).to.eql(SAID)
    }
  })
})

describe("OpenCode's history", () => {
  it('waits for a text part that is still being written in place', async () => {
    const machine = scratchMachine()
    const { file } = writeOpenCodeSession(machine.home, { directory, beats })
    const read = await historyReader('opencode', machine)
    const save = (part: object) =>
      withDatabase(file, (database) =>
        database
          .prepare('UPDATE part SET data = ? WHERE rowid = 3')
          .run(JSON.stringify({ type: 'text', ...part })),
      )
    save({ text: 'Bec', time: { start: 1 } })
    expect(read().said).to.eql(['person: Why?'])
    save({ text: 'Because.', time: { start: 1, end: 2 } })
    expect(read().said).to.eql(['assistant: Because.'])
  })

  it('reads the 2.x tables in place of stale 1.x ones, with subagents under their parent', async () => {
    const machine = scratchMachine()
    const { file } = writeOpenCodeSession(machine.home, { directory, id: 's', beats: [{ person: 'stale' }] })
    withDatabase(file, (database) =>
      database.exec(`
        CREATE TABLE session_v2 (id, parent_id, directory);
        CREATE TABLE session_message (id, session_id, type, seq, time_created, time_updated, data);
        INSERT INTO session_v2 VALUES ('s', NULL, '/a/shop'), ('child', 's', '/a/shop');
        INSERT INTO session_message VALUES
          ('1', 's', 'user', 1, 1000, 1000, '{"text":"Why?"}'),
          ('2', 's', 'assistant', 2, 2000, 2000,
            '{"content":[{"type":"reasoning","text":"noise"},{"type":"text","text":"Because."}]}'),
          ('3', 'child', 'user', 1, 1500, 1500, '{"text":"Look","files":[{"uri":"file:///a/shop/.env?start=1"}]}')`),
    )
    const { said, touches } = await readHistory('opencode', machine)
    expect(said).to.eql(SAID)
    expect(touches[0]).to.include({ session: 's', path: '/a/shop/.env', at: 1500 })
  })

  it('reads the files of versions before 1.2', async () => {
    const machine = scratchMachine()
    const save = (path: string, record: object) =>
      appendRecords(join(machine.home, '.local/share/opencode/storage', `${path}.json`), record)
    save('session/global/s', { id: 's', directory })
    save('message/s/m1', { role: 'user', time: { created: 1000 } })
    save('part/m1/p1', { type: 'text', text: 'Why?' })
    save('message/s/m2', { role: 'assistant', time: { created: 2000 } })
    save('part/m2/p1', { type: 'text', text: 'Because.' })
    save('part/m2/p2', { type: 'patch', files: ['/a/shop/q.ts'] })
    expect(await readHistory('opencode', machine)).to.deep.include({
      said: SAID,
      touched: ['edited /a/shop/q.ts'],
    })
  })
})
