import { ownerScope } from '../../access/scopes'
import type { Checkout } from '../../project/project'
import { latestSeq, personTurnsBetween } from '../../store/memory/read-sessions'
import { state } from '../../store/memory/state'
import { addSuggestion } from '../../store/memory/suggestions'
import type { OrderPhrase } from './order-phrases'

export type OrderDetail = Omit<OrderPhrase, 'text'>

/** How many passages one write goes through, so that the lock is held briefly. */
const BATCH = 5000

/** Finds the standing orders in turns that are new since it last looked, so that a brief need not read them all. */
export async function noteOrders(checkout: Checkout, outOfTime: () => boolean = () => false): Promise<void> {
  const { store } = checkout
  const notedTo = (): number => state.get<number>(store, 'orders') ?? 0
  if (notedTo() >= latestSeq(store)) return
  const { findOrders } = await import('./order-phrases')
  // Private turns too: the gate decides who sees an order when it is read.
  const scope = ownerScope(checkout)
  while (notedTo() < latestSeq(store) && !outOfTime())
    store.write(() => {
      const last = Math.min(notedTo() + BATCH, latestSeq(store))
      for (const { seq, id, at, text: turn } of personTurnsBetween(scope, notedTo(), last))
        for (const [index, { text, ...detail }] of findOrders(turn).entries())
          addSuggestion(store, {
            id: `${id}.${index + 1}`,
            kind: 'order',
            at,
            author: 'person',
            text,
            detail,
            subjects: [seq],
          })
      state.set(store, 'orders', last)
    })
}
