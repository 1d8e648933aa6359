import type { Database } from '../database'
import { sql, withConnection } from './sql'
import type { Store } from './store'

const handles = new WeakMap<Database, Map<number, Store>>()

/** Returns the same store as one of the project's clones has it. That decides whose branches it reads, and whose facts it writes. */
export function storeOfClone(store: Store, clone: number = cloneOf(store)): Store {
  if (clone === cloneOf(store)) return store
  const known = handles.get(sql(store)) ?? new Map<number, Store>([[cloneOf(store), store]])
  const handle = known.get(clone) ?? withConnection({ ...store, clone }, sql(store))
  handles.set(sql(store), known.set(clone, handle))
  return handle
}

export function cloneOf({ clone = 0 }: Store): number {
  return clone
}

/** Returns the name under which a clone keeps something that each has its own of. The first keeps the plain one. */
export function nameInClone(store: Store, name: string): string {
  return cloneOf(store) === 0 ? name : `${cloneOf(store)}/${name}`
}

/** Notes that an origin holds something of a clone's, which keeps it out of the shares made before that came. */
export function noteClone(store: Store, origin: number, clone: number): void {
  if (clone > 0)
    sql(store).run('UPDATE origins SET clone = @clone WHERE id = @origin AND clone < @clone', {
      origin,
      clone,
    })
}

/** Returns the highest number of a clone that a fact or an exchange came through. */
export function highestClone(store: Store): number {
  return sql(store).value<number | null>('SELECT max(clone) FROM origins') ?? 0
}
