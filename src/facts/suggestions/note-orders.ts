import { ownerScope } from '../../access/scopes'
import type { Checkout } from '../../project/project'
import { requestOf, shortClosingsBetween } from '../../store/memory/exchanges'
import type { Passage } from '../../store/memory/passage'
import { latestSeq, personTurnsBetween } from '../../store/memory/read-sessions'
import { state } from '../../store/memory/state'
import { addSuggestion } from '../../store/memory/suggestions'
import type { OrderPhrase } from './order-phrases'

export type OrderDetail = Omit<OrderPhrase, 'text'>

/** How many passages one write goes through, so that the lock is held briefly. */
const BATCH = 5000
/** A longer reply is a piece of work, and no mere word on how to work. */
const LONGEST_REPLY = 400

/** Finds the standing orders in turns that are new since it last looked, so that a brief need not read them all. */
export async function noteOrders(checkout: Checkout, outOfTime: () => boolean = () => false): Promise<void> {
  const { store } = checkout
  const notedTo = (): number => state.get<number>(store, 'orders') ?? 0
  if (notedTo() >= latestSeq(store)) return
  const { acknowledges, findOrders, ordersConfirmedBy } = await import('./order-phrases')
  // Private turns too: the gate decides who sees an order when it is read.
  const scope = ownerScope(checkout)
  const note = (orders: OrderPhrase[], turn: Passage, reply?: Passage): void => {
    const subjects = reply ? [turn.seq, reply.seq] : [turn.seq]
    for (const [index, { text, ...detail }] of orders.entries()) {
      const id = `${(reply ?? turn).id}.${index + 1}`
      addSuggestion(store, { id, kind: 'order', at: turn.at, author: 'person', text, detail, subjects })
    }
  }
  while (notedTo() < latestSeq(store) && !outOfTime())
    store.write(() => {
      const last = Math.min(notedTo() + BATCH, latestSeq(store))
      for (const turn of personTurnsBetween(scope, notedTo(), last)) note(findOrders(turn.text), turn)
      for (const reply of shortClosingsBetween(scope, notedTo(), last, LONGEST_REPLY)) {
        const turn = acknowledges(reply.text) ? requestOf(scope, reply) : undefined
        if (turn) note(ordersConfirmedBy(turn.text, reply.text), turn, reply)
      }
      state.set(store, 'orders', last)
    })
}
