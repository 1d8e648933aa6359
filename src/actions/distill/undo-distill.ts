import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { ownerScope } from '../../access/scopes'
import { writeMemory } from '../../access/sorting'
import { lockRuns } from '../../distill/lock'
import { KnosError } from '../../errors'
import {
  factsOfRun,
  hasReplaced,
  latestRuns,
  updateRun,
  withdrawSuggestionsOf,
} from '../../store/memory/distill-runs'
import { eraseMessage } from '../../store/memory/purge'
import { detailsOf } from '../../store/memory/read-facts'
import { isoTime } from '../../text/time'

export type UndoDistillResult = {
  /** When the run was. */
  at: string
  removed: string[]
  /** Facts that the person has since approved, or put in another's place. */
  kept: string[]
  /** How many of its suggestions still waited. */
  withdrawn: number
}

/** Takes back the last run that was applied. Its turns count as unsent again, though not for `--auto`. */
export async function undoDistill(context: Context): Promise<UndoDistillResult> {
  requireOwner(context, 'undo a distillation')
  const checkout = checkoutOf(context)
  const release = lockRuns(checkout)
  try {
    return writeMemory(checkout, ({ store }) => {
      const [run] = latestRuns(store, 1, 'applied')
      if (!run)
        throw new KnosError('nothing_to_undo', 'No run of `knos distill` is left to undo.', {
          hint: 'To drop one fact, run `knos forget <id>`.',
        })
      const scope = ownerScope(checkout)
      const facts = factsOfRun(scope, run.id)
      const kept = facts.filter((fact) => detailsOf(scope, fact).approved || hasReplaced(store, fact))
      const removed = facts.filter((fact) => !kept.includes(fact))
      const withdrawn = withdrawSuggestionsOf(store, run.id)
      for (const fact of removed) eraseMessage(store, fact)
      updateRun(store, run.id, { status: 'undone' })
      return {
        at: isoTime(run.at),
        removed: removed.map(({ id }) => id),
        kept: kept.map(({ id }) => id),
        withdrawn,
      }
    })
  } finally {
    release()
  }
}
