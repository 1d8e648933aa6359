import type { Database } from './database'

/** A table of named JSON values. */
type NamedValues = {
  get<Value>(database: Database, name: string): Value | undefined
  set(database: Database, name: string, value: unknown): void
}

export function namedValues(table: string): NamedValues {
  return {
    get<Value>(database: Database, name: string): Value | undefined {
      const json = database.value<string>(`SELECT value FROM ${table} WHERE name = ?`, name)
      return json === undefined ? undefined : (JSON.parse(json) as Value)
    },
    set(database: Database, name: string, value: unknown): void {
      database.run(`INSERT OR REPLACE INTO ${table} VALUES (?, ?)`, name, JSON.stringify(value))
    },
  }
}

/** In access.db: what must outlive the memory. */
export const settings: NamedValues = namedValues('settings')
/** In memory.db: what is written once. */
export const reference: NamedValues = namedValues('reference')
