import { join } from 'node:path'
import { HOOK_TIMEOUT_SECONDS, hookCommand, type Setup, serverEntry } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { string } from '../json'
import { appSettings } from '../paths'
import { COMMON_DIALECT } from '../payloads/common-dialect'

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
    const entry = { type: 'stdio', ...serverEntry(launcher) }
    const hook = { type: 'command', command: hookCommand(launcher, 'vscode'), timeout: HOOK_TIMEOUT_SECONDS }
    const events = { SessionStart: hook, PreToolUse: hook }
    return {
      signs: [folder],
      additions: [
        { kind: 'server', file: join(folder, 'mcp.json'), syntax: 'jsonc', key: 'servers', entry },
        { kind: 'hooks', file: join(copilot, 'hooks', 'knos.json'), syntax: 'jsonc', events },
        skillIn(copilot),
      ],
      steps: ['Reload VS Code, and trust the knos server when it asks.'],
    }
  },
}
