import { lastTurnAt } from '../../store/memory/read-sessions'
import { factTexts } from '../../store/memory/recent-facts'
import type { Scope } from '../../store/memory/scope'
import type { Suggestion } from '../../store/memory/suggestions'
import { openSuggestions } from '../../store/memory/suggestions'
import { DAY } from '../../text/time'
import type { OrderDetail } from './note-orders'

/** An order as it was last given, with the ids of the earlier times. */
export type StandingOrder = Suggestion<OrderDetail> & { repeats: string[] }

/** A bare "don't" may have been meant for one task, so unless it is repeated it lapses. */
const PLAIN_ORDER_LIFE = 14 * DAY

/** A brief has room for a few orders, so the newest are read first. -1 is all. */
const PAGES = [24, -1]
const FACTS_COMPARED = 200

/**
 * Yields the orders that still stand and are not yet facts: those that are firm or were repeated, newest
 * first, and then the rest. Their `repeats` are complete once all have been yielded.
 */
export function* standingOrders(scope: Scope): Generator<StandingOrder> {
  let facts: Set<string> | undefined
  const isOpen = ({ verdict, detail, text }: StandingOrder): boolean => {
    facts ??= new Set(factTexts(scope, 'constraint', FACTS_COMPARED).map((fact) => fact.toLowerCase()))
    return !verdict && detail.force !== 'lift' && !facts.has(text.toLowerCase())
  }
  const plain: StandingOrder[] = []
  const byStem = new Map<string, StandingOrder[]>()
  for (const each of saidOrders(scope)) {
    // A second subject is the reply that confirmed it, which has to be visible but is not quoted.
    const order: StandingOrder = { ...each, subjects: [Math.min(...each.subjects)], repeats: [] }
    const near = order.detail.subject.flatMap((stem) => byStem.get(stem) ?? [])
    if (near.some((newer) => undoes(newer, order))) continue
    const twin = near.find((newer) => repeats(newer, order))
    if (twin) {
      if (twin.repeats.push(order.id) === 1 && twin.detail.force === 'plain' && isOpen(twin)) yield twin
      continue
    }
    for (const stem of order.detail.subject) byStem.set(stem, [...(byStem.get(stem) ?? []), order])
    if (order.detail.force === 'plain') plain.push(order)
    else if (isOpen(order)) yield order
  }
  const lapsed = plain.length > 0 ? lastTurnAt(scope) - PLAIN_ORDER_LIFE : 0
  yield* plain.filter((order) => order.repeats.length === 0 && order.at >= lapsed && isOpen(order))
}

/** Settled ones too: an order that was kept or dismissed still undoes an older one. */
function* saidOrders(scope: Scope): Generator<Suggestion<OrderDetail>> {
  let given = 0
  for (const count of PAGES) {
    const said = openSuggestions<OrderDetail>(scope, { kind: 'order', count, settled: true })
    yield* said.slice(given)
    if (said.length < count) return
    given = count
  }
}

function shared(a: StandingOrder, b: StandingOrder): number {
  return a.detail.subject.filter((stem) => b.detail.subject.includes(stem)).length
}

function repeats(newer: StandingOrder, older: StandingOrder): boolean {
  const isAlike =
    shared(newer, older) >= 0.8 * Math.max(newer.detail.subject.length, older.detail.subject.length)
  return isAlike && newer.detail.forbids === older.detail.forbids
}

/** "Never use npm" and "always use pnpm, not npm" agree, so an order undoes another only if it names no more. */
function undoes(newer: StandingOrder, older: StandingOrder): boolean {
  if (newer.subjects[0] === older.subjects[0] || older.detail.force === 'lift') return false
  const common = shared(newer, older)
  if (newer.detail.force === 'lift')
    return (
      common >= Math.min(2, older.detail.subject.length) &&
      common * 2 >= Math.min(newer.detail.subject.length, older.detail.subject.length)
    )
  return (
    newer.detail.forbids !== older.detail.forbids &&
    common >= 0.75 * Math.max(newer.detail.subject.length, older.detail.subject.length)
  )
}
