import { join } from 'node:path'
import { HOOK_TIMEOUT_SECONDS, hookCommand, hookGroup, type Setup, serverEntry } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { string } from '../json'
import { COMMON_DIALECT, parseCommon } from '../payloads/common-dialect'
import { history } from './history'
import { claudeHome } from './home'

export const claudeCode: Host = {
  id: 'claude-code',
  name: 'Claude Code',
  clientName: /^claude[- ]code/i,
  history,
  hooks: {
    ...COMMON_DIALECT,
    parse: (payload) => ({
      ...parseCommon(payload),
      isSwitch: /^(clear|resume|fork)$/.test(string(payload.source)),
    }),
  },

  setup(machine, launcher): Setup {
    const folder = claudeHome(machine)
    const config = join(machine.env.CLAUDE_CONFIG_DIR || machine.home, '.claude.json')
    const settings = join(folder, 'settings.json')
    const command = hookCommand(launcher, 'claude-code')
    const entry = { type: 'stdio', ...serverEntry(launcher) }
    const events = {
      SessionStart: hookGroup(command, HOOK_TIMEOUT_SECONDS),
      PreToolUse: hookGroup(command, HOOK_TIMEOUT_SECONDS, 'Edit|Write|MultiEdit|NotebookEdit'),
      SessionEnd: hookGroup(command, HOOK_TIMEOUT_SECONDS),
    }
    return {
      signs: [folder, config],
      program: 'claude',
      additions: [
        { kind: 'server', file: config, syntax: 'json', key: 'mcpServers', entry },
        { kind: 'hooks', file: settings, syntax: 'json', events },
        skillIn(folder),
      ],
      hooksOff: { file: settings, setting: 'disableAllHooks', value: true },
      steps: ['Start a new Claude Code session.'],
    }
  },
}
