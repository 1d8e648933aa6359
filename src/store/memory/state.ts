import { namedValues } from '../settings'
import { sql } from './sql'
import type { Store } from './store'

const table = namedValues('state')

/** How far a store has read, and under which rules. */
export const state = {
  get: <Value>(store: Store, name: string): Value | undefined => table.get<Value>(sql(store), name),
  set: (store: Store, name: string, value: unknown): void => table.set(sql(store), name, value),
}
