import type { Database } from '../database'
import type { Scope } from './scope'
import type { Store } from './store'

/** The linter lets only this folder import this file, so nothing else can read around the gate. */
const connections = new WeakMap<Store | Scope, Database>()

/** Returns the connection behind a store, or behind a scope over one. */
export function sql(holder: Store | Scope): Database {
  const connection = connections.get(holder)
  if (!connection) throw new TypeError('That is neither a store nor a scope.')
  return connection
}

/** Returns `holder`, now standing for this connection. */
export function withConnection<Holder extends Store | Scope>(holder: Holder, connection: Database): Holder {
  connections.set(holder, connection)
  return holder
}
