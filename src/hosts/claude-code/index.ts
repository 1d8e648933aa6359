import { join } from 'node:path'
import { HOOK_TIMEOUT_SECONDS, hookGroup, type Setup } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { string } from '../json'
import { launchFrom } from '../launch/launch'
import { COMMON_DIALECT, parseCommon } from '../payloads/common-dialect'
import { history } from './history'
import { claudeHome } from './home'

export const claudeCode: Host = {
  id: 'claude-code',
  name: 'Claude Code',
  clientName: /^claude[- ]code/i,
  history,
  model: { program: 'claude', load: () => import('./ask-sealed'), loadWorker: () => import('./do-task') },
  hooks: {
    ...COMMON_DIALECT,
    parse: (payload) => ({
      ...parseCommon(payload),
      isSwitch: /^(clear|resume|fork)$/.test(string(payload.source)),
    }),
  },

  setup(machine, launcher): Setup {
    const folder = claudeHome(machine)
    const launch = launchFrom(folder, launcher, 'claude-code')
    const config = join(machine.env.CLAUDE_CONFIG_DIR || machine.home, '.claude.json')
    const settings = join(folder, 'settings.json')
    const command = launch.hookCommand
    const entry = { type: 'stdio', ...launch.server }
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
        { kind: 'hooks', file: settings, syntax: 'json', events, shell: { posix: 'sh', gitBash: true } },
        skillIn(folder),
        ...launch.files,
      ],
      hooksOff: { file: settings, setting: 'disableAllHooks', value: true },
      steps: ['Start a new Claude Code session.'],
    }
  },
}
