import { execFileSync } from 'node:child_process'
import { join, resolve } from 'node:path'
import { scratchRepo } from '../test/support/repo'
import { scratchMachine } from '../test/support/scratch'
import { writeClaudeSession } from '../test/support/sessions'

const MCP_MESSAGES = [
  {
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'build', version: '1' } },
  },
  { method: 'notifications/initialized' },
  { id: 2, method: 'tools/list' },
  {
    id: 3,
    method: 'tools/call',
    params: { name: 'remember', arguments: { fact: 'Jobs wait in Postgres.' } },
  },
  { id: 4, method: 'tools/call', params: { name: 'claim', arguments: { topic: 'manual', paths: ['docs'] } } },
  { id: 5, method: 'tools/call', params: { name: 'search', arguments: { query: 'where do jobs wait?' } } },
]

/**
 * Runs each hot path of the built bin in a scratch repo, and saves in each pack's cache what V8 compiled for it.
 * That is under half of a pack, and reading the rest back would cost more than it saves.
 */
export function rehearse(outdir: string): void {
  const { root } = scratchRepo({ 'README.md': '# Queue\n\nJobs wait here until a worker is free.\n' })
  const { home, env } = scratchMachine()
  const run = (flags: string[], args: string[], ...input: object[]): void => {
    execFileSync(process.execPath, [...flags, resolve(outdir, 'knos.js'), ...args], {
      cwd: root,
      env,
      input: input.map((message) => `${JSON.stringify(message)}\n`).join(''),
      stdio: 'pipe',
      timeout: 60_000,
    })
  }
  const saving = ['--require', join(__dirname, 'save-caches.cjs')]
  const hook = (event: string, more: object = {}): void =>
    run(saving, ['hook', 'claude-code'], { hook_event_name: event, session_id: 'build', cwd: root, ...more })
  const converse = (): void => {
    writeClaudeSession(home, {
      directory: root,
      beats: [
        { person: 'Never drop a job. Why do jobs wait so long?' },
        { edit: join(root, 'README.md') },
        { assistant: 'Jobs wait for one worker. I suggest that we start two instead.' },
        { todos: { 'Start a second worker': false } },
        { run: 'npm test', prints: 'Error: a job was dropped', exit: 1 },
      ],
    })
  }

  converse()
  run([], ['point'])
  run(saving, ['mcp'], ...MCP_MESSAGES.map((message) => ({ jsonrpc: '2.0', ...message })))
  run(saving, ['ask', 'why do jobs wait?'])
  hook('PreToolUse', { tool_name: 'Edit', tool_input: { file_path: join(root, 'README.md') } })
  converse()
  hook('SessionStart')
}
