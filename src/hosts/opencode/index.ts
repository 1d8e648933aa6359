import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { HOOK_TIMEOUT_SECONDS, type Setup } from '../config/setup'
import { skillIn } from '../config/skill'
import { readSmallText } from '../disk'
import type { Host } from '../host'
import { launchFrom } from '../launch/launch'
import { COMMON_DIALECT } from '../payloads/common-dialect'
import { history } from './history'
import { pluginSource } from './plugin'

export const openCode: Host = {
  id: 'opencode',
  name: 'OpenCode',
  clientName: /^opencode/i,
  history,
  hooks: { ...COMMON_DIALECT, recognises: ({ opencode }) => opencode === true },

  setup({ env, home }, launcher): Setup {
    const folder = join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode')
    const launch = launchFrom(folder, launcher, 'opencode')
    // OpenCode merges the two, so stay with the one that has the entry, even if the other appears later.
    const plain = join(folder, 'opencode.json')
    const configs = [`${plain}c`, plain].filter((file) => existsSync(file))
    const file = configs.find((each) => /"knos"\s*:/.test(readSmallText(each))) ?? configs[0] ?? plain
    const entry = {
      type: 'local',
      command: [launch.server.command, ...launch.server.args],
      enabled: true,
      ...(Object.keys(launcher.env).length > 0 && { environment: launcher.env }),
    }
    const plugin = pluginSource(launch.hookArguments, HOOK_TIMEOUT_SECONDS)
    return {
      signs: [folder],
      program: 'opencode',
      additions: [
        { kind: 'server', file, syntax: 'jsonc', key: 'mcp', entry },
        {
          kind: 'plugin',
          file: join(folder, 'plugins', 'knos.js'),
          text: plugin,
          runs: launch.hookArguments,
        },
        skillIn(folder),
        ...launch.files,
      ],
      steps: ['Restart OpenCode.'],
    }
  },
}
