// A keyed hash cannot be made again under another key. So a project keeps the key of each memory that was
// merged into it, to know that memory's purged text, secrets and turns when it meets them again.
import type { Database } from '../database'
import { settings } from '../settings'

export type Keyed = { readonly key: string }

export function formerKeys(access: Database): Keyed[] {
  return (settings.get<string[]>(access, 'former keys') ?? []).map((key) => ({ key }))
}

/** Returns every key that a project's hashes may be under, its own first. */
export function keysOf({ access, store }: { access: Database; store: Keyed }): Keyed[] {
  return [store, ...formerKeys(access)]
}

export function addFormerKeys(access: Database, own: Keyed, others: readonly Keyed[]): void {
  const keys = new Set([...formerKeys(access), ...others].map(({ key }) => key))
  keys.delete(own.key)
  settings.set(access, 'former keys', [...keys])
}
