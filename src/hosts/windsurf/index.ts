import { join } from 'node:path'
import type { Machine } from '../../machine'
import type { Setup } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { object, string } from '../json'
import { launchFrom } from '../launch/launch'
import { appSettings, resolvePath } from '../paths'
import type { HookCall } from '../payloads/dialect'

/** Now sold as Devin Desktop. Its older agent, Cascade, has the hooks; the Devin agent keeps its files elsewhere. */
export const windsurf: Host = {
  id: 'windsurf',
  name: 'Windsurf',
  aliases: ['devin', 'devin-desktop'],
  clientName: /^(windsurf|devin)/i,
  hooks: {
    sharesParent: false,
    // The Devin agent runs Claude Code's hooks. Taken for Claude Code, it would be denied what it holds itself.
    recognises: (payload) =>
      'agent_action_name' in payload ||
      (!payload.opencode && /^(edit|write)$/.test(string(payload.tool_name))),
    parse({ agent_action_name, trajectory_id, tool_info }): HookCall {
      const path = agent_action_name === 'pre_write_code' ? string(object(tool_info).file_path) : ''
      const paths = path ? [resolvePath(path)] : []
      return { event: path ? 'edit' : 'other', conversation: string(trajectory_id), directory: '', paths }
    },
    deny: (reason) => ({ stderr: `${reason}\n`, exitCode: 2 }),
    pass: {},
  },

  setup(machine, launcher): Setup {
    const folder = join(machine.home, '.codeium', 'windsurf')
    const launch = launchFrom(folder, launcher, 'windsurf', { deniesByExit: true })
    const entry = launch.server
    const command = launch.hookCommand
    const events = {
      pre_write_code: { command, ...(launcher.platform === 'win32' && { powershell: command }) },
    }
    const devin = devinHome(machine)
    return {
      signs: [folder, devin],
      additions: [
        { kind: 'server', file: join(folder, 'mcp_config.json'), syntax: 'jsonc', key: 'mcpServers', entry },
        {
          kind: 'hooks',
          file: join(folder, 'hooks.json'),
          syntax: 'jsonc',
          events,
          shell: { posix: 'bash' },
        },
        skillIn(folder),
        { kind: 'server', file: join(devin, 'mcp_config.json'), syntax: 'jsonc', key: 'mcpServers', entry },
        skillIn(devin),
        ...launch.files,
      ],
      steps: ['Restart Windsurf (Devin Desktop).'],
    }
  },
}

function devinHome(machine: Machine): string {
  // On macOS too it is under ~/.config.
  const platform = machine.platform === 'win32' ? 'win32' : 'linux'
  return join(appSettings({ ...machine, platform }), 'devin')
}
