import { state } from './state'
import type { Store } from './store'

/** Notes that private text was deleted, and so may lie in free pages or an index until the file is rewritten. */
export function noteResidue(store: Store): void {
  state.set(store, 'residue', crypto.randomUUID())
}

/** Runs `scrub` if there is residue. What is deleted meanwhile stays noted. */
export function clearResidue(store: Store, scrub: (store: Store) => void): void {
  const noted = state.get<string | null>(store, 'residue')
  if (!noted) return
  scrub(store)
  store.write(() => state.get(store, 'residue') === noted && state.set(store, 'residue', null))
}
