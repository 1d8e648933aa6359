import { join } from 'node:path'
import { filesIn, folders } from '../disk'
import type { History } from '../history/history'
import { geminiHome } from './home'

export const history: History = {
  files: (machine) =>
    // The second is where it writes from inside the macOS sandbox.
    [geminiHome(machine), join(machine.home, '.cache', '.gemini')]
      .flatMap((root) => folders(join(root, 'tmp')))
      .flatMap((project) => filesIn(join(project, 'chats'), /\.jsonl?$/, 1)),

  reader: async () => (await import('./transcripts')).transcripts,
}
