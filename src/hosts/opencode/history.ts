import { join, resolve } from 'node:path'
import { filesIn, statOf } from '../disk'
import type { History } from '../history/history'

export const history: History = {
  files({ env, home }): string[] {
    const root = join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'opencode')
    const chosen = env.OPENCODE_DB ? [resolve(root, env.OPENCODE_DB)].filter(statOf) : []
    // Session ids count down, so the reverse order puts parents first.
    const loose = filesIn(join(root, 'storage', 'session'), /\.json$/, 1).reverse()
    return [...new Set([...loose, ...filesIn(root, /^opencode.*\.db$/), ...chosen])]
  },

  reader: async () => (await import('./transcripts')).transcripts,
}
