import { join } from 'node:path'
import { HOOK_TIMEOUT_SECONDS, type Setup } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { string } from '../json'
import { launchFrom } from '../launch/launch'
import { appSettings } from '../paths'
import { COMMON_DIALECT } from '../payloads/common-dialect'

/** Copilot CLI loads the same folder, and without a matcher would run the hook before every tool. */
const EDITING_TOOLS =
  'Edit|Write|apply_patch|create_file|replace_string_in_file|multi_replace_string_in_file|insert_edit_into_file|edit_notebook_file'

export const vsCode: Host = {
  id: 'vscode',
  name: 'VS Code',
  clientName: /^visual[- ]studio[- ]code/i,
  hooks: {
    ...COMMON_DIALECT,
    sharesParent: false,
    recognises: (payload) =>
      'hookEventName' in payload ||
      ('timestamp' in payload && payload.hook_event_name === 'PreToolUse') ||
      /copilot-chat/i.test(string(payload.transcript_path)) ||
      /^(create_file|(multi_)?replace_string_in_file|insert_edit_into_file)$/.test(string(payload.tool_name)),
  },

  setup(machine, launcher): Setup {
    const folder = join(appSettings(machine), 'Code', 'User')
    const copilot = machine.env.COPILOT_HOME || join(machine.home, '.copilot')
    const launch = launchFrom(copilot, launcher, 'vscode')
    const entry = { type: 'stdio', ...launch.server }
    const hook = { type: 'command', command: launch.hookCommand, timeout: HOOK_TIMEOUT_SECONDS }
    const events = { SessionStart: hook, PreToolUse: { ...hook, matcher: EDITING_TOOLS } }
    return {
      signs: [folder],
      additions: [
        { kind: 'server', file: join(folder, 'mcp.json'), syntax: 'jsonc', key: 'servers', entry },
        {
          kind: 'hooks',
          file: join(copilot, 'hooks', 'knos.json'),
          syntax: 'jsonc',
          events,
          shell: { posix: 'sh' },
        },
        skillIn(copilot),
        ...launch.files,
      ],
      steps: ['Reload VS Code, and trust the knos server when it asks.'],
    }
  },
}
