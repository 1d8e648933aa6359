import { join } from 'node:path'
import type { Machine } from '../../machine'
import type { Setup } from '../config/setup'
import { entries } from '../disk'
import type { Host } from '../host'
import { launchFrom } from '../launch/launch'
import { appSettings } from '../paths'

export const claudeDesktop: Host = {
  id: 'claude-desktop',
  name: 'Claude Desktop',
  clientName: /^claude-ai/i,

  setup(machine, launcher): Setup {
    const folder = join(storeBuild(machine) ?? appSettings(machine), 'Claude')
    const launch = launchFrom(folder, launcher, 'claude-desktop')
    const file = join(folder, 'claude_desktop_config.json')
    return {
      signs: [folder],
      additions: [
        { kind: 'server', file, syntax: 'json', key: 'mcpServers', entry: launch.server },
        ...launch.files,
      ],
      steps: ['Restart Claude Desktop. It starts in no repo, so name the repo by its path when you ask.'],
    }
  },
}

/** The build from the Windows store reads its settings from inside its own package. */
function storeBuild({ platform, env }: Machine): string | undefined {
  if (platform !== 'win32' || !env.LOCALAPPDATA) return undefined
  const found = entries(join(env.LOCALAPPDATA, 'Packages')).find(({ name }) => name.startsWith('Claude_'))
  return found && join(found.path, 'LocalCache', 'Roaming')
}
