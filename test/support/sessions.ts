import { createHash, randomUUID } from 'node:crypto'
import { appendFileSync, existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Connection, openSqlite } from '../../src/store/sqlite'

/** One thing that happens in a session. `at` is an ISO time; without it, a second has passed. */
type PlainBeat = { at?: string } & (
  | { person: string }
  | { assistant: string }
  | { read: string }
  | { edit: string }
  | { shell: string }
  /** What a tool returned, and what the host or a hook injected: neither is speech. */
  | { output: string }
  | { injected: string }
)

/** A beat, or one of those that a host may spread over several records, or not record at all. */
export type Beat =
  | PlainBeat
  | ({ at?: string } & (
      | { plan: string }
      /** Each task, and whether it is done. */
      | { todos: Record<string, boolean> }
      /** A command with what it printed. It failed if `exit` is not 0. */
      | { run: string; prints?: string; exit?: number }
      /** A search by the host's own tool: the line that it found in each file, by relative path. */
      | { search: Record<string, string> }
      /** The session is on this branch from here on. */
      | { branch: string }
    ))

export type SessionOptions = { directory: string; id?: string; at?: string; branch?: string; beats?: Beat[] }

/** A session on disk, as its host would have written it. `append` carries it on. */
export type WrittenSession = { id: string; file: string; append(...beats: Beat[]): void }
export type SessionWriter = (home: string, options: SessionOptions) => WrittenSession

type Place = { home: string; id: string; directory: string; start: number; branch?: string }
type Format = (place: Place) => {
  file: string
  write(beat: PlainBeat, time: number): void
  /** A host without it records nothing of such beats. */
  writeTool?(beat: ToolBeat, time: number): void
}
type ToolBeat = Exclude<Beat, PlainBeat | { branch: string }>

function writer(format: Format): SessionWriter {
  return (home, { directory, id = randomUUID(), at = '2026-03-01T10:00:00Z', branch, beats = [] }) => {
    let time = Date.parse(at)
    const place = { home, id, directory, start: time, branch }
    const { file, write, writeTool } = format(place)
    const append = (...more: Beat[]) => {
      for (const beat of more) {
        time = beat.at ? Date.parse(beat.at) : time + 1000
        if ('branch' in beat) place.branch = beat.branch
        else if ('plan' in beat || 'todos' in beat || 'run' in beat || 'search' in beat)
          writeTool?.(beat, time)
        else write(beat, time)
      }
    }
    append(...beats)
    return { id, file, append }
  }
}

/** Appends records to a JSON Lines file, making it if need be. */
export function appendRecords(file: string, ...records: object[]) {
  mkdirSync(dirname(file), { recursive: true })
  appendFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''))
}

/** Opens a database as its host would, for one piece of work. */
export function withDatabase(file: string, work: (database: Connection) => void) {
  mkdirSync(dirname(file), { recursive: true })
  const database = openSqlite(file)
  database.pragma('synchronous = OFF')
  work(database)
  database.close()
}

const iso = (time: number) => new Date(time).toISOString()
const slug = (directory: string) => directory.replace(/[^a-zA-Z0-9]/g, '-')

/** Returns the tool that a beat calls and its input, given the host's names for the tools and the path. */
function toolCall(beat: PlainBeat, [read, edit, shell]: string[], pathKey: string) {
  if ('read' in beat) return { name: read, input: { [pathKey]: beat.read } }
  if ('edit' in beat) return { name: edit, input: { [pathKey]: beat.edit } }
  return 'shell' in beat ? { name: shell, input: { command: beat.shell } } : undefined
}

/** Returns a to-do list as hosts keep it, given their name for a task's words. */
const tasks = (todos: Record<string, boolean>, key: string) =>
  Object.entries(todos).map(([task, done]) => ({ [key]: task, status: done ? 'completed' : 'pending' }))

/** Returns what a beat's tool printed, given how the host lays out one line found in one file. */
function printed(beat: ToolBeat, found = (path: string, line: string) => `${path}:2:${line}`) {
  if ('search' in beat)
    return {
      prints: Object.entries(beat.search)
        .map(([path, line]) => found(path, line))
        .join('\n'),
      exit: 0,
    }
  return { prints: '', exit: 0, ...('run' in beat && beat) }
}

export const writeClaudeSession = writer((place) => {
  const { home, id, directory } = place
  const file = join(home, '.claude/projects', slug(directory), `${id}.jsonl`)
  const message = (beat: PlainBeat) => {
    if ('person' in beat) return { role: 'user', content: beat.person }
    if ('injected' in beat)
      return { role: 'user', content: `<system-reminder>${beat.injected}</system-reminder>` }
    if ('output' in beat) return { role: 'user', content: [{ type: 'tool_result', content: beat.output }] }
    if ('assistant' in beat) return { role: 'assistant', content: [{ type: 'text', text: beat.assistant }] }
    const call = toolCall(beat, ['Read', 'Edit', 'Bash'], 'file_path')
    return { role: 'assistant', content: [{ type: 'tool_use', ...call }] }
  }
  const append = (message: { role: string; content: unknown }, time: number) => {
    const envelope = { uuid: randomUUID(), sessionId: id, cwd: directory, timestamp: iso(time) }
    appendRecords(file, {
      type: message.role,
      ...envelope,
      gitBranch: place.branch,
      isSidechain: false,
      message,
    })
  }
  const use = (beat: ToolBeat) => {
    if ('plan' in beat) return { name: 'ExitPlanMode', input: { plan: beat.plan } }
    if ('todos' in beat) return { name: 'TodoWrite', input: { todos: tasks(beat.todos, 'content') } }
    if ('search' in beat) return { name: 'Grep', input: { pattern: '.', output_mode: 'content' } }
    return { name: 'Bash', input: { command: beat.run } }
  }
  return {
    file,
    write: (beat, time) => append(message(beat), time),
    writeTool(beat, time) {
      const call = `toolu_${randomUUID()}`
      const { prints, exit } = printed(beat)
      const result = { content: exit ? `Exit code ${exit}\n${prints}` : prints, is_error: exit !== 0 }
      append({ role: 'assistant', content: [{ type: 'tool_use', id: call, ...use(beat) }] }, time)
      append({ role: 'user', content: [{ type: 'tool_result', tool_use_id: call, ...result }] }, time)
    },
  }
})

export const writeCodexSession = writer(({ home, id, directory, start, branch }) => {
  const name = `rollout-${iso(start).slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`
  const file = join(home, '.codex/sessions', ...iso(start).slice(0, 10).split('-'), name)
  appendRecords(file, {
    timestamp: iso(start),
    type: 'session_meta',
    payload: { id, cwd: directory, source: 'cli', git: { branch } },
  })
  const item = (payload: object) => ({ type: 'response_item', payload })
  const event = (payload: object) => ({ type: 'event_msg', payload })
  const message = (role: string, type: string, text: string) =>
    item({ type: 'message', role, content: [{ type, text }] })
  const records = (beat: PlainBeat) => {
    if ('person' in beat)
      return [
        event({ type: 'task_started', turn_id: randomUUID() }),
        message('user', 'input_text', beat.person),
        event({ type: 'user_message', message: beat.person }),
      ]
    if ('assistant' in beat)
      return [
        event({ type: 'agent_message', message: beat.assistant }),
        message('assistant', 'output_text', beat.assistant),
      ]
    if ('injected' in beat)
      return [message('user', 'input_text', `<environment_context>${beat.injected}</environment_context>`)]
    if ('output' in beat) return [item({ type: 'function_call_output', output: beat.output })]
    if ('read' in beat)
      return [event({ type: 'exec_command_end', parsed_cmd: [{ type: 'read', path: beat.read }] })]
    if ('shell' in beat)
      return [
        item({ type: 'function_call', name: 'exec_command', arguments: JSON.stringify({ cmd: beat.shell }) }),
      ]
    const input = `*** Begin Patch\n*** Update File: ${beat.edit}\n+x\n*** End Patch\n`
    return [item({ type: 'custom_tool_call', name: 'apply_patch', input })]
  }
  const toolRecords = (beat: ToolBeat) => {
    const call_id = randomUUID()
    const call = (name: string, input: object) =>
      item({ type: 'function_call', name, call_id, arguments: JSON.stringify(input) })
    if ('plan' in beat)
      return [event({ type: 'item_completed', item: { type: 'Plan', id: call_id, text: beat.plan } })]
    if ('todos' in beat) return [call('update_plan', { plan: tasks(beat.todos, 'step') })]
    const cmd = 'run' in beat ? beat.run : 'rg -n .'
    const { prints, exit } = printed(beat)
    const output = `Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code ${exit}\nOutput:\n${prints}`
    return [
      call('exec_command', { cmd }),
      event({
        type: 'exec_command_end',
        call_id,
        command: ['/bin/bash', '-lc', cmd],
        aggregated_output: prints,
        exit_code: exit,
      }),
      item({ type: 'function_call_output', call_id, output }),
    ]
  }
  const append = (made: object[], time: number) =>
    appendRecords(file, ...made.map((record) => ({ timestamp: iso(time), ...record })))
  return {
    file,
    write: (beat, time) => append(records(beat), time),
    writeTool: (beat, time) => append(toolRecords(beat), time),
  }
})

const writeGeminiSession = writer(({ home, id, directory, start }) => {
  const projectHash = createHash('sha256').update(directory).digest('hex')
  const project = join(home, '.gemini/tmp', `project-${projectHash.slice(0, 8)}`)
  const file = join(project, 'chats', `session-${id}.jsonl`)
  appendRecords(file, { sessionId: id, projectHash, startTime: iso(start), kind: 'main' })
  writeFileSync(join(project, '.project_root'), directory)
  const message = (beat: PlainBeat) => {
    if ('person' in beat) return { type: 'user', content: [{ text: beat.person }] }
    if ('injected' in beat)
      return { type: 'user', content: [{ text: `<hook_context>${beat.injected}</hook_context>` }] }
    if ('output' in beat)
      return { type: 'user', content: [{ functionResponse: { response: { output: beat.output } } }] }
    if ('assistant' in beat) return { type: 'gemini', content: beat.assistant }
    const call = toolCall(beat, ['read_file', 'replace', 'run_shell_command'], 'file_path')
    return {
      type: 'gemini',
      content: '',
      toolCalls: [{ name: call?.name, args: call?.input, status: 'success' }],
    }
  }
  const use = (beat: ToolBeat) => {
    if ('plan' in beat)
      return { name: 'write_file', args: { file_path: join(project, 'plans/plan.md'), content: beat.plan } }
    if ('todos' in beat) return { name: 'write_todos', args: { todos: tasks(beat.todos, 'description') } }
    return 'run' in beat
      ? { name: 'run_shell_command', args: { command: beat.run } }
      : { name: 'grep_search', args: { pattern: '.' } }
  }
  const append = (made: object, time: number) =>
    appendRecords(file, { id: randomUUID(), timestamp: iso(time), ...made })
  return {
    file,
    write: (beat, time) => append(message(beat), time),
    writeTool(beat, time) {
      const call = { id: randomUUID(), ...use(beat) }
      const { prints, exit } = printed(beat, (path, line) => `---\nFile: ${path}\nL2: ${line}`)
      const output =
        'run' in beat
          ? `Output: ${prints}\n${exit ? `Exit Code: ${exit}\n` : ''}Process Group PGID: 7`
          : prints
      append({ type: 'gemini', content: '', toolCalls: [{ ...call, status: 'scheduled' }] }, time)
      append(
        {
          type: 'user',
          content: [{ functionResponse: { id: call.id, name: call.name, response: { output } } }],
        },
        time,
      )
    },
  }
})

export const writeCursorTranscript = writer(({ home, id, directory }) => {
  const project = slug(directory).replace(/^-/, '')
  const file = join(home, '.cursor/projects', project, 'agent-transcripts', id, `${id}.jsonl`)
  const record = (role: string, block: object) => ({ role, message: { content: [block] } })
  const recordOf = (beat: PlainBeat) => {
    if ('person' in beat)
      return record('user', { type: 'text', text: `<user_query>\n${beat.person}\n</user_query>` })
    if ('injected' in beat)
      return record('user', { type: 'text', text: `<user_info>${beat.injected}</user_info>` })
    if ('output' in beat) return { type: 'tool_result', output: beat.output }
    if ('assistant' in beat)
      return record('assistant', { type: 'text', text: `${beat.assistant}\n\n[REDACTED]` })
    return record('assistant', { type: 'tool_use', ...toolCall(beat, ['Read', 'Write', 'Shell'], 'path') })
  }
  const use = (beat: ToolBeat) => {
    if ('plan' in beat) return { name: 'CreatePlan', input: { plan: beat.plan } }
    if ('todos' in beat) return { name: 'TodoWrite', input: { todos: tasks(beat.todos, 'content') } }
    return 'run' in beat
      ? { name: 'Shell', input: { command: beat.run } }
      : { name: 'Grep', input: { pattern: '.' } }
  }
  const append = (made: object, time: number) => {
    appendRecords(file, made)
    utimesSync(file, time / 1000, time / 1000)
  }
  return {
    file,
    write: (beat, time) => append(recordOf(beat), time),
    writeTool: (beat, time) => append(record('assistant', { type: 'tool_use', ...use(beat) }), time),
  }
})

export const cursorDatabase = (home: string) => join(home, '.config/Cursor/User/globalStorage/state.vscdb')

/** Sets keys in one of Cursor's two tables. */
export function setCursorKeys(
  file: string,
  table: 'ItemTable' | 'cursorDiskKV',
  values: Record<string, unknown>,
) {
  withDatabase(file, (database) => {
    database.exec(`CREATE TABLE IF NOT EXISTS ${table} (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)`)
    for (const [key, value] of Object.entries(values))
      database
        .prepare(`INSERT INTO ${table} VALUES (?, ?)`)
        .run(key, value === null ? null : JSON.stringify(value))
  })
}

export const writeCursorChat = writer(({ home, id, directory, start, branch }) => {
  const file = cursorDatabase(home)
  const headers: object[] = []
  const bubble = (beat: PlainBeat) => {
    if ('person' in beat) return { type: 1, text: beat.person }
    if ('assistant' in beat) return { type: 2, text: beat.assistant }
    if ('injected' in beat) return { type: 2, text: '', thinking: { text: beat.injected } }
    if ('output' in beat) return { type: 2, toolFormerData: { name: 'grep', result: JSON.stringify(beat) } }
    const call = toolCall(beat, ['read_file', 'edit_file', 'run_terminal_cmd'], 'target_file')
    return {
      type: 2,
      toolFormerData: { name: call?.name, status: 'completed', rawArgs: JSON.stringify(call?.input) },
    }
  }
  const use = (beat: ToolBeat): [name: string, input: object, result: object] => {
    if ('plan' in beat) return ['create_plan', { plan: beat.plan }, {}]
    if ('todos' in beat) return ['todo_write', { merge: true }, { finalTodos: tasks(beat.todos, 'content') }]
    if ('run' in beat)
      return ['run_terminal_cmd', { command: beat.run }, { output: beat.prints ?? '', exitCodeV2: beat.exit }]
    const matches = Object.entries(beat.search).map(([file, content]) => ({
      file,
      matches: [{ lineNumber: 2, content }],
    }))
    return [
      'grep',
      { pattern: '.' },
      { success: { workspaceResults: { [directory]: { content: { matches } } } } },
    ]
  }
  const append = (made: object, time: number) => {
    const bubbleId = randomUUID()
    headers.push({ bubbleId })
    setCursorKeys(file, 'cursorDiskKV', {
      [`bubbleId:${id}:${bubbleId}`]: { ...made, createdAt: iso(time) },
      [`composerData:${id}`]: {
        createdAt: start,
        createdOnBranch: branch,
        workspaceIdentifier: { uri: { fsPath: directory } },
        fullConversationHeadersOnly: headers,
      },
    })
  }
  return {
    file,
    write: (beat, time) => append(bubble(beat), time),
    writeTool(beat, time) {
      const [name, input, result] = use(beat)
      const call = { name, toolCallId: randomUUID(), status: 'completed', rawArgs: JSON.stringify(input) }
      append({ type: 2, toolFormerData: { ...call, result: JSON.stringify(result) } }, time)
    },
  }
})

export const writeOpenCodeSession = writer(({ home, id, directory }) => {
  const file = join(home, '.local/share/opencode/opencode.db')
  const isNew = !existsSync(file)
  withDatabase(file, (database) => {
    if (isNew)
      database.exec(`
        CREATE TABLE session (id TEXT PRIMARY KEY, parent_id TEXT, directory TEXT);
        CREATE TABLE message (id TEXT PRIMARY KEY, session_id TEXT, time_created INT, time_updated INT, data TEXT);
        CREATE TABLE part (id TEXT PRIMARY KEY, message_id TEXT, session_id TEXT, time_updated INT, data TEXT)`)
    database.prepare('INSERT INTO session VALUES (?, NULL, ?)').run(id, directory)
  })
  const part = (beat: PlainBeat) => {
    if ('person' in beat) return { type: 'text', text: beat.person }
    if ('assistant' in beat) return { type: 'text', text: beat.assistant }
    if ('injected' in beat) return { type: 'text', text: beat.injected, synthetic: true }
    if ('output' in beat)
      return { type: 'tool', tool: 'grep', state: { status: 'completed', output: beat.output } }
    const call = toolCall(beat, ['read', 'edit', 'bash'], 'filePath')
    return { type: 'tool', tool: call?.name, state: { status: 'completed', input: call?.input } }
  }
  const use = (beat: ToolBeat): [tool: string, input: object] => {
    if ('plan' in beat)
      return ['write', { filePath: join(directory, '.opencode/plans/plan.md'), content: beat.plan }]
    if ('todos' in beat) return ['todowrite', { todos: tasks(beat.todos, 'content') }]
    return 'run' in beat ? ['bash', { command: beat.run }] : ['grep', { pattern: '.' }]
  }
  const append = (role: string, made: object, time: number) =>
    withDatabase(file, (database) => {
      const message = randomUUID()
      database
        .prepare('INSERT INTO message VALUES (?, ?, ?, ?, ?)')
        .run(message, id, time, time, JSON.stringify({ role, time: { created: time } }))
      database
        .prepare('INSERT INTO part VALUES (?, ?, ?, ?, ?)')
        .run(randomUUID(), message, id, time, JSON.stringify(made))
    })
  return {
    file,
    write: (beat, time) =>
      append('person' in beat || 'injected' in beat ? 'user' : 'assistant', part(beat), time),
    writeTool(beat, time) {
      const [tool, input] = use(beat)
      const { prints, exit } = printed(beat, (path, line) => `${join(directory, path)}:\n  Line 2: ${line}`)
      const state = { status: 'completed', input, output: prints, metadata: 'run' in beat ? { exit } : {} }
      append('assistant', { type: 'tool', tool, callID: randomUUID(), state }, time)
    },
  }
})

/** Every format that knos reads today, with the id of the host that writes it. */
export const SESSION_FORMATS = [
  { name: 'Claude Code', host: 'claude-code', write: writeClaudeSession },
  { name: 'Codex', host: 'codex', write: writeCodexSession },
  { name: "Cursor's editor", host: 'cursor', write: writeCursorChat },
  { name: "Cursor's agent", host: 'cursor', write: writeCursorTranscript },
  { name: 'Gemini CLI', host: 'gemini-cli', write: writeGeminiSession },
  { name: 'OpenCode', host: 'opencode', write: writeOpenCodeSession },
]

/** Those that record what a tool returned. */
export const FORMATS_WITH_OUTPUT = SESSION_FORMATS.filter(({ write }) => write !== writeCursorTranscript)
