import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Which text: a scope's own, or its companion that never leaves the machine. */
export type InstructionsName = { scope: string; local: boolean }

export type Instructions = InstructionsName & { text: string }

/** Sets one text, or removes it if it is empty. */
export function writeInstructions(store: Store, { scope, local, text }: Instructions): void {
  if (text) sql(store).run('INSERT OR REPLACE INTO instructions VALUES (?, ?, ?)', scope, Number(local), text)
  else sql(store).run('DELETE FROM instructions WHERE scope = ? AND local = ?', scope, Number(local))
}

/** Returns the texts in a store, less any line that names a path which the reader may not know of. */
export function readInstructions(scope: Scope): Instructions[] {
  if (scope.reader === 'teammate') return []
  const shown = (text: string): string =>
    text
      .split('\n')
      .filter((line) => !scope.namesMarkedPath?.(line))
      .join('\n')
      .trim()
  return sql(scope)
    .all<{ scope: string; local: number; text: string }>('SELECT * FROM instructions ORDER BY scope, local')
    .map((row) => ({ scope: row.scope, local: row.local === 1, text: shown(row.text) }))
    .filter(({ text }) => text)
}
