import type { Checkout } from '../project/project'
import { carryForgotten } from '../store/memory/carry-forgotten'
import { listRenames } from '../store/memory/renames'
import { noteResidue } from '../store/memory/residue'
import { state } from '../store/memory/state'
import { findOldBoundaries } from './refile-commits'

/** Mends what format 1 stored wrongly, as far as that takes git to see. It is safe to run again. */
export async function checkFormat1(checkout: Checkout): Promise<void> {
  const { store } = checkout
  await findOldBoundaries(checkout)
  store.write(() => {
    carryForgotten(
      store,
      listRenames(store).map(({ to }) => to),
    )
    // It deleted old versions of private files without rewriting the database.
    noteResidue(store)
    state.set(store, 'unchecked', false)
  })
}
