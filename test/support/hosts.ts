import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { applyAdding, byFile, planAdding } from '../../src/hosts/config/changes'
import type { Launcher, Setup } from '../../src/hosts/config/setup'
import type { Host } from '../../src/hosts/host'
import { hostNamed } from '../../src/hosts/hosts'
import type { Machine } from '../../src/machine'

export type HookEvent = 'start' | 'edit' | 'read' | 'end'
export type HookFacts = { conversation: string; directory: string; path?: string }
type Payload = (event: HookEvent, facts: HookFacts) => Record<string, unknown>

const common =
  (before: string, edit: string, read: string, more: object = {}): Payload =>
  (event, { conversation, directory, path }) => ({
    session_id: conversation,
    cwd: directory,
    hook_event_name: { start: 'SessionStart', edit: before, read: before, end: 'SessionEnd' }[event],
    ...(path && { tool_name: event === 'edit' ? edit : read, tool_input: { file_path: path } }),
    ...more,
  })

/** What each host writes to its hook's standard input. */
export const HOOK_PAYLOADS: Record<string, Payload> = {
  'claude-code': common('PreToolUse', 'Edit', 'Read'),
  'gemini-cli': common('BeforeTool', 'write_file', 'read_file'),
  opencode: common('PreToolUse', 'write', 'read', { opencode: true }),
  codex: (event, facts) =>
    common('PreToolUse', 'apply_patch', 'Bash', {
      transcript_path: '/x/rollout-1.jsonl',
      tool_input: { command: `*** Begin Patch\n*** Update File: ${facts.path}\n*** End Patch` },
    })(event, facts),
  vscode: (event, facts) =>
    common('PreToolUse', 'replace_string_in_file', 'read_file', { tool_input: { filePath: facts.path } })(
      event,
      facts,
    ),
  cursor: (event, { conversation, directory, path }) => ({
    cursor_version: '3.0',
    conversation_id: conversation,
    workspace_roots: [directory],
    hook_event_name: { start: 'sessionStart', edit: 'preToolUse', read: 'preToolUse', end: 'sessionEnd' }[
      event
    ],
    tool_name: event === 'edit' ? 'Write' : 'Read',
    tool_input: { path },
  }),
  windsurf: (event, { conversation, path }) => ({
    agent_action_name: event === 'edit' ? 'pre_write_code' : 'pre_read_code',
    trajectory_id: conversation,
    tool_info: { file_path: path },
  }),
}

/** Whether a hook's reply stops the edit, in any host's terms. */
export function isDenial({ stdout = '', exitCode }: { stdout?: string; exitCode?: number | null }) {
  return exitCode === 2 || /"(permissionDecision|decision|permission)":"deny"/.test(stdout)
}

/** Everything under a folder, byte for byte. */
export function snapshot(folder: string): Record<string, string> {
  const content = (path: string) => (statSync(path).isDirectory() ? 'folder' : readFileSync(path, 'latin1'))
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  return Object.fromEntries(names.map((name) => [name, content(join(folder, name))]))
}

/** Writes one host's files, as `connect --write` does. */
export function connectHost(machine: Machine, id: string, launcher: Launcher): Setup {
  const setup = (hostNamed(id) as Host).setup(machine, launcher)
  for (const [file, additions] of byFile(setup.additions)) applyAdding(machine, planAdding(file, additions))
  return setup
}
