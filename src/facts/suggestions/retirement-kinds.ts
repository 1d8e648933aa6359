import { KnosError } from '../../errors'
import { archivePassage } from '../../store/memory/archive'
import { keyedId } from '../../store/memory/ids'
import type { Passage } from '../../store/memory/passage'
import { passageById } from '../../store/memory/read-passages'
import type { Store } from '../../store/memory/store'
import { addSuggestion, openSuggestions } from '../../store/memory/suggestions'
import type { SuggestionKind } from './kind'

/** That a fact be retired: on the grounds of a turn, or else as a merge, because its heir says the same. */
export type Proposal = {
  fact: Passage
  heir?: Passage | undefined
  grounds?: { turn: Passage; quote: string } | undefined
  /** The run of `distill` that makes it. */
  run: number
  author: string
  at: number
}

type Detail = { fact: string; heir?: string | undefined; run: number }

/** Puts a proposal to the person, unless it was put before. Returns whether it is new. */
export function proposeRetirement(store: Store, { fact, heir, grounds, run, author, at }: Proposal): boolean {
  const retire = `Retire ${fact.id}${heir ? ` in favour of ${heir.id}` : ''}`
  const pair = [fact.id, grounds?.turn.id ?? heir?.id ?? ''].sort()
  return addSuggestion(store, {
    id: keyedId(store, 'suggestion', ...pair),
    kind: grounds ? 'retirement' : 'merge',
    at,
    author,
    text: grounds ? `${retire}: "${grounds.quote}"` : `${retire}.`,
    detail: { fact: fact.id, heir: heir?.id, run } satisfies Detail,
    subjects: [fact, heir, grounds?.turn].flatMap((subject) => subject?.seq ?? []),
  })
}

function retiring(kind: string, title: string): SuggestionKind {
  return {
    title,
    pending: (scope) => openSuggestions(scope, { kind }),
    prepare:
      async ({ checkout, scope }, { id, detail }) =>
      ({ store }) => {
        const { fact, heir } = detail as Detail
        const successor = heir === undefined ? undefined : passageById(scope, heir)?.seq
        // Keeping several at once must not leave two facts retired in favour of each other.
        if (heir !== undefined && successor === undefined)
          throw new KnosError('not_current', `Suggestion ${id} needs ${heir}, which another one retires.`, {
            hint: 'Keep them one at a time.',
          })
        if (passageById(scope, fact))
          archivePassage(store, fact, { at: checkout.machine.now(), author: 'owner', successor })
        return undefined
      },
  }
}

export const MERGE_KIND: SuggestionKind = retiring(
  'merge',
  'Facts that a model thinks say the same. Keeping a suggestion retires one of them.',
)

export const RETIREMENT_KIND: SuggestionKind = retiring(
  'retirement',
  'Facts that a later turn may have ended. Keeping a suggestion retires the fact.',
)
