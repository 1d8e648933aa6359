import { join } from 'node:path'
import { filesIn, folders, statOf } from '../disk'
import type { History } from '../history/history'
import { appSettings } from '../paths'

export const history: History = {
  files: (machine) => [
    // The database comes first: where a chat is in both, only its copy has times.
    ...[join(appSettings(machine), 'Cursor', 'User', 'globalStorage', 'state.vscdb')].filter(statOf),
    ...folders(join(machine.home, '.cursor', 'projects')).flatMap((project) =>
      filesIn(join(project, 'agent-transcripts'), /\.(?:jsonl|txt)$/, 1),
    ),
  ],

  reader: async () => (await import('./transcripts')).transcripts,
}
