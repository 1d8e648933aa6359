import { join } from 'node:path'
import { HOOK_TIMEOUT_SECONDS, type Setup } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { list } from '../json'
import { launchFrom } from '../launch/launch'
import { appSettings } from '../paths'
import { parseCommon } from '../payloads/common-dialect'
import { jsonReply } from '../payloads/dialect'
import { history } from './history'

export const cursor: Host = {
  id: 'cursor',
  name: 'Cursor',
  clientName: /^cursor/i,
  history,
  hooks: {
    sharesParent: false,
    recognises: (payload) => 'cursor_version' in payload || 'workspace_roots' in payload,
    parse: (payload) =>
      parseCommon({
        ...payload,
        session_id: payload.conversation_id ?? payload.session_id,
        cwd: list(payload.workspace_roots)[0] ?? payload.cwd,
      }),
    inform: (text) => jsonReply({ additional_context: text }),
    deny: (reason) => jsonReply({ permission: 'deny', user_message: reason, agent_message: reason }),
    // Cursor blocks the edit when a reply is not JSON.
    pass: jsonReply({}),
  },

  setup(machine, launcher): Setup {
    const folder = join(machine.home, '.cursor')
    const launch = launchFrom(folder, launcher, 'cursor', { needsJson: true })
    const hook = { command: launch.hookCommand, timeout: HOOK_TIMEOUT_SECONDS }
    const events = { sessionStart: hook, preToolUse: { ...hook, matcher: 'Write|Delete' }, sessionEnd: hook }
    const entry = launch.server
    return {
      signs: [folder, join(appSettings(machine), 'Cursor')],
      additions: [
        { kind: 'server', file: join(folder, 'mcp.json'), syntax: 'jsonc', key: 'mcpServers', entry },
        {
          kind: 'hooks',
          file: join(folder, 'hooks.json'),
          syntax: 'jsonc',
          events,
          version: 1,
          shell: { posix: 'user' },
        },
        skillIn(folder),
        ...launch.files,
      ],
      steps: ['Restart Cursor, and check that knos is switched on in its MCP settings.'],
    }
  },
}
