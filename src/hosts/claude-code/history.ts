import { basename, join } from 'node:path'
import { entries, filesIn, folders, statOf } from '../disk'
import type { History } from '../history/history'
import { claudeHome } from './home'

export const history: History = {
  files: (machine, isIgnored) =>
    folders(join(claudeHome(machine), 'projects'))
      .flatMap(entries)
      .flatMap(({ path, isFolder }) => {
        if (!isFolder) return path.endsWith('.jsonl') ? path : []
        return isIgnored(`${path}.jsonl`) ? [] : filesIn(join(path, 'subagents'), /^agent-.*\.jsonl$/, 3)
      }),

  // Names are random. Oldest first, so that a turn is cited from its own session and not from a fork.
  rank(file): number {
    const stats = statOf(file)
    return basename(file).startsWith('agent-')
      ? Number.MAX_SAFE_INTEGER
      : stats?.birthtimeMs || stats?.mtimeMs || 0
  },

  reader: async () => (await import('./transcripts')).transcripts,
}
