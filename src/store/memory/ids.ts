import type { Store } from './store'

/** Returns a stable id for these parts that only this memory can work out. */
export function keyedId({ key }: Pick<Store, 'key'>, ...parts: readonly string[]): string {
  // Loaded on first use: the edit hook and most questions need no id.
  const { createHmac } = process.getBuiltinModule('node:crypto')
  return createHmac('sha256', key).update(parts.join('\0')).digest('hex').slice(0, 16)
}
