import type { Filter } from './gate'
import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Marks a fact as a note for whoever next works on a branch. */
export function markAsNote(store: Store, fact: number, branch: string | undefined): void {
  sql(store).run('INSERT OR REPLACE INTO notes VALUES (?, ?)', fact, branch ?? null)
}

/** Returns the current notes on a branch that the reader sees, newest first. */
export function notesOn(scope: Scope, branch: string | undefined, filter?: Filter): Passage[] {
  return selectPassages(scope, {
    where: 'p.seq IN (SELECT fact FROM notes WHERE branch IS @branch)',
    values: { branch: branch ?? null },
    rest: 'ORDER BY p.at DESC, p.seq DESC',
    filter,
  })
}
