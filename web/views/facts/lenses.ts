import type { Listed } from './listed'

export type Lens = {
  label: string
  shows: (fact: Listed) => boolean
  /** The title and advice for when it shows nothing. */
  whenNone: readonly [string, string]
}

const isCurrent = ({ status }: Listed): boolean => status === 'current'

export const CURRENT: Lens = {
  label: 'Current',
  shows: isCurrent,
  whenNone: [
    'No facts yet',
    'Write down a decision or a pitfall, and every agent will know it. `knos facts import CLAUDE.md` brings in your notes.',
  ],
}

export const LENSES: Readonly<Record<string, Lens>> = {
  '': CURRENT,
  stale: {
    label: 'Stale',
    shows: ({ stale }) => stale === true,
    whenNone: ['Nothing is stale', 'Cite code as evidence, and the fact shows here once that code changes.'],
  },
  conflicting: {
    label: 'Conflicting',
    shows: ({ conflictsWith, disputedBy }) => conflictsWith.length > 0 || disputedBy !== undefined,
    whenNone: ['No conflicts', 'When two facts may contradict each other, come here to choose between them.'],
  },
  unread: {
    label: 'Never read',
    shows: (fact) => isCurrent(fact) && fact.unread,
    whenNone: [
      'Every fact has been read',
      'Look here for facts that no search has returned, to reword or archive them.',
    ],
  },
  team: {
    label: 'Teammates',
    shows: ({ team }) => team !== undefined,
    whenNone: [
      'No facts from teammates',
      'What they write about this repo shows here once they share it with your team.',
    ],
  },
  archived: {
    label: 'Archived',
    shows: (fact) => !isCurrent(fact),
    whenNone: [
      'The archive is empty',
      'A corrected fact, and whatever you archive here or in Search, comes here, and you can restore it.',
    ],
  },
}
