import { join } from 'node:path'
import { HOOK_TIMEOUT_SECONDS, hookGroup, type Setup } from '../config/setup'
import { skillIn } from '../config/skill'
import type { Host } from '../host'
import { string } from '../json'
import { launchFrom } from '../launch/launch'
import { COMMON_DIALECT } from '../payloads/common-dialect'
import { history } from './history'
import { codexHome } from './home'
import { trustsEditHook } from './trust'

const TRUST_HOOKS =
  "Start Codex and trust knos's three hooks (/hooks). Until then it skips them without a word."

export const codex: Host = {
  id: 'codex',
  name: 'Codex',
  clientName: /^codex/i,
  history,
  model: { program: 'codex', load: () => import('./ask-sealed'), loadWorker: () => import('./do-task') },
  hooks: {
    ...COMMON_DIALECT,
    recognises: ({ transcript_path, turn_id, tool_name }) =>
      /[\\/]rollout-[^\\/]*$/.test(string(transcript_path)) ||
      (tool_name === 'apply_patch' && Boolean(turn_id)),
  },

  setup(machine, launcher): Setup {
    const folder = codexHome(machine)
    const launch = launchFrom(folder, launcher, 'codex')
    const command = launch.hookCommand
    const entry = launch.server
    const events = {
      SessionStart: hookGroup(command, HOOK_TIMEOUT_SECONDS),
      PreToolUse: hookGroup(command, HOOK_TIMEOUT_SECONDS, 'Edit|Write'),
      // Codex allows little time at the end of a session.
      SessionEnd: hookGroup(command, 3),
    }
    return {
      signs: [folder],
      program: 'codex',
      additions: [
        { kind: 'server', file: join(folder, 'config.toml'), syntax: 'toml', key: 'mcp_servers', entry },
        { kind: 'hooks', file: join(folder, 'hooks.json'), syntax: 'json', events, shell: { posix: 'user' } },
        skillIn(folder),
        ...launch.files,
      ],
      steps: [TRUST_HOOKS],
      obstacle: () =>
        trustsEditHook(folder, command)
          ? undefined
          : {
              reason: 'its hooks are not trusted yet, so edits to held files are not denied',
              fix: TRUST_HOOKS,
            },
    }
  },
}
