import type { Rename } from '../../repo/commits'
import { mayName } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Returns whether the rename is new to this store. */
export function addRename(store: Store, { from, to }: Rename): boolean {
  return sql(store).run('INSERT OR IGNORE INTO renames VALUES (?, ?)', from, to).changes > 0
}

/** Returns every rename, for working out what is private. */
export function listRenames(store: Store): Rename[] {
  return sql(store).all<Rename>('SELECT old AS "from", new AS "to" FROM renames')
}

export type Direction = 'earlier' | 'later'

/** Returns the names that a path had before git renamed it, or has had since, private ones too. It is for writing. */
export function allNamesOf(store: Store | Scope, path: string, direction: Direction): string[] {
  return follow(store, path, direction, () => true)
}

/** The same for a reader. The trail ends at a name that they may not know of. */
export function namesOf(scope: Scope, path: string, direction: Direction): string[] {
  return follow(scope, path, direction, (name) => mayName(scope, name))
}

function follow(
  holder: Store | Scope,
  path: string,
  direction: Direction,
  admits: (name: string) => boolean,
): string[] {
  const query =
    direction === 'later' ? 'SELECT new FROM renames WHERE old = ?' : 'SELECT old FROM renames WHERE new = ?'
  // A set visits what is added to it during the loop, so this walks whole chains of moves.
  const names = new Set([path])
  for (const name of names)
    for (const next of sql(holder).values<string>(query, name)) if (admits(next)) names.add(next)
  return [...names].slice(1)
}

/** Returns the first path that the store met in a folder. */
export function firstPathUnder(store: Store, folder: string): string | undefined {
  const query =
    "SELECT path FROM paths WHERE path >= @folder || '/' AND path < @folder || '0' ORDER BY id LIMIT 1"
  return sql(store).value<string>(query, { folder })
}
