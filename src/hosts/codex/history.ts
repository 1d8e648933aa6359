import type { History } from '../history/history'
import { findRollouts } from './find-rollouts'

export const history: History = {
  files: findRollouts,
  reader: async () => (await import('./transcripts')).transcripts,
}
