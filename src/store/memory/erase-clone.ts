import { cloneOf } from './clone-store'
import { PASSAGES } from './gate'
import { eraseMessage } from './purge'
import { noteResidue } from './residue'
import { sql } from './sql'
import type { Store } from './store'

/** Deletes the facts and sessions that came through this clone, once another memory has them. Call it inside a write. */
export function eraseClone(store: Store): void {
  const clone = cloneOf(store)
  const isOurs = "o.kind IN ('fact', 'session') AND o.clone = ?"
  // What they replaced is current again, and not forgotten.
  sql(store).run(
    `DELETE FROM archive WHERE successor IN (SELECT p.seq FROM ${PASSAGES} WHERE ${isOurs})`,
    clone,
  )
  for (const message of sql(store).all<{ seq: number; id: string; origin: number }>(
    `SELECT p.seq, p.id, p.origin FROM ${PASSAGES} WHERE ${isOurs}`,
    clone,
  ))
    eraseMessage(store, message)
  // A session that also ran in another clone keeps the paths that it saw here, which may make its later turns private.
  const leaving = `SELECT id FROM origins o WHERE ${isOurs}
    AND NOT EXISTS (SELECT 1 FROM origins e WHERE e.kind = o.kind AND e.ref = o.ref AND e.clone <> o.clone)`
  sql(store).run(`DELETE FROM successes WHERE origin IN (${leaving})`, clone)
  sql(store).run(`DELETE FROM origins WHERE id IN (${leaving})`, clone)
  // A transcript that was this clone's would otherwise be read on from its bookmark.
  sql(store).run("UPDATE histories SET stamp = '', bookmark = '' WHERE NOT elsewhere")
  noteResidue(store)
}
