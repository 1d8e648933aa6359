import { join } from 'node:path'
import { SECOND } from '../../text/time'
import { HOOK_TIMEOUT_SECONDS, hookGroup, type Setup } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { string } from '../json'
import { launchFrom } from '../launch/launch'
import { COMMON_DIALECT } from '../payloads/common-dialect'
import { jsonReply } from '../payloads/dialect'
import { history } from './history'
import { geminiHome } from './home'

export const geminiCli: Host = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  clientName: /^gemini/i,
  history,
  hooks: {
    ...COMMON_DIALECT,
    recognises: ({ hook_event_name, transcript_path }) =>
      hook_event_name === 'BeforeTool' || /[\\/]chats[\\/]session-[^\\/]*$/.test(string(transcript_path)),
    deny: (reason) => jsonReply({ decision: 'deny', reason }),
  },

  setup(machine, launcher): Setup {
    const folder = geminiHome(machine)
    const launch = launchFrom(folder, launcher, 'gemini-cli')
    const settings = { file: join(folder, 'settings.json'), syntax: 'json+comments' } as const
    const command = launch.hookCommand
    const milliseconds = HOOK_TIMEOUT_SECONDS * SECOND
    const events = {
      SessionStart: hookGroup(command, milliseconds),
      BeforeTool: hookGroup(command, milliseconds, 'write_file|replace'),
      SessionEnd: hookGroup(command, milliseconds),
    }
    return {
      signs: [folder],
      program: 'gemini',
      additions: [
        { kind: 'server', ...settings, key: 'mcpServers', entry: launch.server },
        { kind: 'hooks', ...settings, events, shell: { posix: 'bash' } },
        skillIn(folder),
        ...launch.files,
      ],
      hooksOff: { file: settings.file, setting: 'hooksConfig.enabled', value: false },
      steps: ['Start Gemini CLI and trust the folder. It starts no MCP server in an untrusted one.'],
    }
  },
}
