import type { Reply } from '../reply'
import { markReturned } from '../store/memory/facts'
import type { Store } from '../store/memory/store'
import type { Query } from './memory'

/** Notes which facts a question found, for `facts list --unread`. Opening one by its id does not count. */
export function noteReturned(
  stores: readonly (Store | undefined)[],
  { tool }: Pick<Query, 'tool'>,
  { answers }: Reply,
): void {
  const ids = answers.filter(({ source }) => source.kind === 'fact').map(({ id }) => id)
  if (tool !== 'read' && ids.length > 0) for (const store of stores) if (store) markReturned(store, ids)
}
