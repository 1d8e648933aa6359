import { checkoutOf, requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { takeReadingLock } from '../sources/read-on'
import { readSources } from '../sources/refresh'
import { compactIndexes } from '../store/memory/word-index'

/** Reads everything new for a server, unless another process is doing so. Unlike `point`, it changes no setting. */
export async function readUnattended(context: Context): Promise<void> {
  requireOwner(context, 'read a repo')
  const checkout = checkoutOf(context)
  const unlock = takeReadingLock(checkout)
  if (!unlock) return
  try {
    await readSources(context, checkout, LOCAL_SOURCES)
    compactIndexes(checkout.store)
  } finally {
    unlock()
  }
}
