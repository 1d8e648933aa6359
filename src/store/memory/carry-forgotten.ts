import { archivePassage, whyForgotten } from './archive'
import type { FilePart } from './file-ids'
import { fileIdMaker } from './file-ids'
import { PASSAGES } from './gate'
import { allNamesOf } from './renames'
import { sql } from './sql'
import type { Store } from './store'

const IS_FORGOTTEN = 'a.successor IS NULL AND a.restored_at IS NULL'

/** Returns the paths of the stored files that have a forgotten chunk or symbol. */
export function filesWithForgotten(store: Store): string[] {
  return sql(store).values<string>(
    `SELECT DISTINCT o.ref FROM archive a CROSS JOIN ${PASSAGES}
     WHERE ${IS_FORGOTTEN} AND p.id = a.passage AND o.kind = 'file'`,
  )
}

/**
 * Forgets each part of these files that was forgotten under an earlier name, since its id has the path
 * in it. `maybeFrom` are further names that they may have had. Call it inside a write.
 */
export function carryForgotten(
  store: Store,
  paths: readonly string[],
  maybeFrom: readonly string[] = [],
): void {
  if (!sql(store).value(`SELECT 1 FROM archive a WHERE ${IS_FORGOTTEN}`)) return
  for (const path of new Set(paths))
    for (const name of new Set([...allNamesOf(store, path, 'earlier'), ...maybeFrom]))
      for (const parts of storedVersions(store, path)) {
        const idUnderName = fileIdMaker(store, name)
        for (const part of parts) {
          const why = whyForgotten(store, idUnderName(part))
          if (why && !whyForgotten(store, part.id)) archivePassage(store, part.id, why)
        }
      }
}

/** Returns the chunks and symbols of each stored version of a file, in order. */
export function storedVersions(store: Store, path: string): (FilePart & { id: string })[][] {
  const origins = sql(store).values<number>("SELECT id FROM origins WHERE kind = 'file' AND ref = ?", path)
  return origins.map((origin) =>
    sql(store).all(
      `SELECT p.id, p.kind, c.text, s.name, s.container FROM passages p LEFT JOIN chunks c ON c.passage = p.seq
       LEFT JOIN symbols s ON s.passage = p.seq WHERE p.origin = ? ORDER BY p.seq`,
      origin,
    ),
  )
}
