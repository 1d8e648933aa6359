import { join } from 'node:path'
import { hookCommand, type Setup, serverEntry } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { object, string } from '../json'
import { resolvePath } from '../paths'
import type { HookCall } from '../payloads/dialect'

export const windsurf: Host = {
  id: 'windsurf',
  name: 'Windsurf',
  clientName: /^windsurf/i,
  hooks: {
    sharesParent: false,
    recognises: (payload) => 'agent_action_name' in payload,
    parse({ agent_action_name, trajectory_id, tool_info }): HookCall {
      const path = agent_action_name === 'pre_write_code' ? string(object(tool_info).file_path) : ''
      const paths = path ? [resolvePath(path)] : []
      return { event: path ? 'edit' : 'other', conversation: string(trajectory_id), directory: '', paths }
    },
    deny: (reason) => ({ stderr: `${reason}\n`, exitCode: 2 }),
    pass: {},
  },

  setup({ home }, launcher): Setup {
    const folder = join(home, '.codeium', 'windsurf')
    const entry = serverEntry(launcher)
    const events = { pre_write_code: { command: hookCommand(launcher, 'windsurf') } }
    return {
      signs: [folder],
      additions: [
        { kind: 'server', file: join(folder, 'mcp_config.json'), syntax: 'jsonc', key: 'mcpServers', entry },
        { kind: 'hooks', file: join(folder, 'hooks.json'), syntax: 'jsonc', events },
        skillIn(folder),
      ],
      steps: ['Restart Windsurf.'],
    }
  },
}
