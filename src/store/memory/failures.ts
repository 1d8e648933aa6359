import { reference } from '../settings'
import { keyedId } from './ids'
import type { Passage } from './passage'
import { ORIGIN_IS_PRIVATE } from './privacy'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Returns what a command of a session is known by. How its output is cut makes no other command of it. */
export function commandId(store: Pick<Store, 'key'>, session: string, command: string): string {
  return keyedId(
    store,
    'command',
    session,
    command.replace(/ 2>&1| ?\| ?(?:tail|head)(?: -n)?(?: -?\d+)?$/g, ''),
  )
}

/** Returns whether the command of an `error` passage later succeeded in its session, as far as the reader may know. */
export function isFixed(scope: Scope, { part, ref, at, text }: Passage): boolean {
  if (part !== 'error' || scope.reader === 'teammate') return false
  const [, command = ''] = /^\$ (.*)/.exec(text) ?? []
  const key = reference.get<string>(sql(scope), 'key') ?? ''
  const query = `SELECT 1 FROM successes s JOIN origins o ON o.id = s.origin
    WHERE s.command = ? AND s.at > ? AND ${scope.reader === 'owner' ? 'true' : `NOT ${ORIGIN_IS_PRIVATE}`}`
  return sql(scope).value(query, commandId({ key }, ref, command), at) !== undefined
}
