import { expect } from 'chai'
import { scratchMachine } from '../support/scratch'
import {
  appendRecords,
  SESSION_FORMATS,
  withDatabase,
  writeClaudeSession,
  writeCodexSession,
  writeOpenCodeSession,
} from '../support/sessions'
import { historyReader } from './read-history'

const directory = '/a/shop'

/** Appends each record and reads on from the cursor, as if knos were asked between any two. */
async function readOneByOne(host: string, records: object[]) {
  const machine = scratchMachine()
  const write = SESSION_FORMATS.find((format) => format.host === host)?.write ?? writeClaudeSession
  const { file } = write(machine.home, { directory, beats: [{ person: 'Go' }] })
  const read = await historyReader(host, machine)
  read()
  return records.flatMap((record) => {
    appendRecords(file, record)
    const { turns, cursors } = read()
    expect(cursors.join()).not.to.match(/Write it|npm/)
    return turns
      .filter(({ byHelper }) => !byHelper)
      .map(({ speaker, part, text }) => `${part ?? speaker}: ${text}`)
  })
}

describe('what Claude Code files outside a prompt', () => {
  const user = (content: unknown, rest = {}) => ({ type: 'user', message: { content }, ...rest })
  const tool = (name: string, input: object, content: string, { failed = false, details = {} } = {}) => {
    const id = crypto.randomUUID()
    return [
      { type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] } },
      user([{ type: 'tool_result', tool_use_id: id, content, is_error: failed }], { toolUseResult: details }),
    ]
  }
  const REFUSED =
    "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\n"

  it('has the words after a slash command, a reason for refusing, and the answers in a form', async () => {
    const slash = (name: string, words: string) =>
      user(
        `<command-message>x</command-message>\n<command-name>${name}</command-name>\n<command-args>${words}</command-args>`,
      )
    expect(
      await readOneByOne('claude-code', [
        ...[slash('/review', 'mind the <b> tag'), slash('/model', 'opus'), slash('/init', '')],
        ...tool('Bash', { command: 'npm i' }, `${REFUSED}use pnpm`, { failed: true }),
        ...tool('Bash', { command: 'cat x' }, `${REFUSED}printed`),
        ...tool('mcp__shop__find', {}, `${REFUSED}made up`, { failed: true }),
        ...tool('AskUserQuestion', {}, '', { details: { answers: { 'Which store?': 'Postgres' } } }),
        ...tool('ExitPlanMode', {}, '', { details: { plan: '# From a file' } }),
      ]),
    ).to.eql([
      'person: /review mind the <b> tag',
      'person: use pnpm',
      'assistant: Which store?',
      'person: Postgres',
      'plan: # From a file',
    ])
  })

  it('has a to-do list that is built one task at a time', async () => {
    const create = (id: number, subject: string) =>
      tool('TaskCreate', { subject }, `Task #${id} created successfully: ${subject}`)
    const lists = await readOneByOne('claude-code', [
      ...[create(1, 'Write it'), create(2, 'Test it'), create(3, 'Ship it')].flat(),
      ...tool('TaskUpdate', { taskId: '1', status: 'completed' }, 'Updated'),
      ...tool('TaskUpdate', { taskId: '2', subject: 'Test it twice' }, 'Updated'),
      ...tool('TaskUpdate', { taskId: '3', status: 'deleted' }, 'Updated'),
    ])
    expect(lists.at(-1)).to.equal('todos: - [x] Write it\n- [ ] Test it twice')
  })

  it('has no prompt suggestion, though it has a subagent’s words', async () => {
    const helper = (agentId: string, prompt: string) => [
      user(prompt, { isSidechain: true, agentId }),
      { type: 'assistant', isSidechain: true, agentId, message: { content: 'run the tests' } },
    ]
    expect(await readOneByOne('claude-code', helper('a1', 'Explore'))).to.eql(['assistant: run the tests'])
    expect(await readOneByOne('claude-code', helper('aprompt_suggestion-1', 'Suggest'))).to.eql([])
    expect(await readOneByOne('claude-code', helper('a2', '[SUGGESTION MODE: go on]'))).to.eql([])
  })
})

describe('what Codex files outside a prompt', () => {
  const event = (payload: object) => ({ type: 'event_msg', payload })
  const tool = (call_id: string, name: string, input: object, output: string) => [
    {
      type: 'response_item',
      payload: { type: 'function_call', call_id, name, arguments: JSON.stringify(input) },
    },
    { type: 'response_item', payload: { type: 'function_call_output', call_id, output } },
  ]

  it('has a goal, a review’s instructions, answers, and the failure of a command that was polled', async () => {
    const answers = JSON.stringify({ answers: { q: { answers: ['user_note: Postgres'] } } })
    expect(
      await readOneByOne('codex', [
        event({ type: 'thread_goal_updated', goal: { objective: 'Get it green' } }),
        event({ type: 'entered_review_mode', target: { type: 'custom', instructions: 'Mind the locks' } }),
        ...tool('a', 'request_user_input', { questions: [{ id: 'q', question: 'Which store?' }] }, answers),
        ...tool(
          'b',
          'exec_command',
          { cmd: 'npm test' },
          'Chunk ID: 1\nProcess running with session ID 7\nOutput:\n',
        ),
        ...tool(
          'c',
          'write_stdin',
          { session_id: 7 },
          'Chunk ID: 2\nProcess exited with code 1\nOutput:\nError: no',
        ),
        ...tool(
          'd',
          'shell',
          { command: ['make'] },
          JSON.stringify({ output: 'No rule', metadata: { exit_code: 2 } }),
        ),
      ]),
    ).to.eql([
      'person: Get it green',
      'person: Mind the locks',
      'assistant: Which store?',
      'person: Postgres',
      'error: $ npm test\nError: no',
      'error: $ make\nNo rule',
    ])
  })

  it('has the branch that git switched to', async () => {
    const machine = scratchMachine()
    const beats = [
      { person: 'Go' },
      { run: 'git switch -c fix', prints: "Switched to a new branch 'fix'" },
      { assistant: 'Done' },
    ]
    writeCodexSession(machine.home, { directory, branch: 'main', beats })
    expect((await historyReader('codex', machine))().turns.map(({ branch }) => branch)).to.eql([
      'main',
      'fix',
    ])
  })
})

describe('what Gemini CLI and OpenCode file outside a prompt', () => {
  it('has the feedback on a plan and the answers in a form, in Gemini CLI', async () => {
    const tool = (name: string, args: object, output: string) => ({
      id: name,
      type: 'gemini',
      toolCalls: [{ id: name, name, args, result: [{ functionResponse: { response: { output } } }] }],
    })
    expect(
      await readOneByOne('gemini-cli', [
        tool('exit_plan_mode', {}, 'Plan rejected. User feedback: No Redis\n\nThe plan is stored at: x'),
        tool('ask_user', { questions: [{ question: 'Which store?' }] }, '{"answers":{"0":"Postgres"}}'),
      ]),
    ).to.eql(['person: No Redis', 'assistant: Which store?', 'person: Postgres'])
  })

  it('has a reason for refusing and the answers in a form, in OpenCode', async () => {
    const machine = scratchMachine()
    const { file } = writeOpenCodeSession(machine.home, { directory, beats: [{ edit: 'a' }, { read: 'b' }] })
    const error =
      'The user rejected permission to use this specific tool call with the following feedback: use pnpm'
    const parts = [
      { tool: 'edit', state: { status: 'error', error } },
      {
        tool: 'question',
        state: {
          input: { questions: [{ question: 'Which store?' }] },
          metadata: { answers: [['Postgres']] },
        },
      },
    ]
    withDatabase(file, (database) => {
      for (const [at, part] of parts.entries())
        database
          .prepare('UPDATE part SET data = ? WHERE rowid = ?')
          .run(JSON.stringify({ type: 'tool', ...part }), at + 1)
    })
    expect((await historyReader('opencode', machine))().said).to.eql([
      'person: use pnpm',
      'assistant: Which store?',
      'person: Postgres',
    ])
  })
})
