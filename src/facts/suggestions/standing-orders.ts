import { lastTurnAt } from '../../store/memory/read-sessions'
import { recentFacts } from '../../store/memory/recent-facts'
import type { Scope } from '../../store/memory/scope'
import type { Suggestion } from '../../store/memory/suggestions'
import { openSuggestions } from '../../store/memory/suggestions'
import { DAY } from '../../text/time'
import { gistOf } from '../sentences/gist'
import type { OrderDetail } from './note-orders'
import { subjectOf } from './order-subject'

/** An order as it was last given, with the ids of the earlier times. */
export type StandingOrder = Suggestion<OrderDetail> & { repeats: string[] }

type Read = StandingOrder & { subject: string[] }

/** A bare "don't" may have been meant for one task, so unless it is repeated it lapses. */
const PLAIN_ORDER_LIFE = 14 * DAY

/** Returns the orders that still stand and are not yet facts: the firm ones first, and the newest first among those. */
export function standingOrders(scope: Scope, count?: number): StandingOrder[] {
  const said = openSuggestions<OrderDetail>(scope, { kind: 'order', count, settled: true })
  if (said.length === 0) return []
  const kept = new Set(
    recentFacts(scope, 'constraint', count ?? -1, { archived: true }).map(({ text }) => gistOf(text)),
  )
  const later: Read[] = []
  const byStem = new Map<string, Read[]>()
  for (const each of said) {
    const order: Read = { ...each, repeats: [], subject: subjectOf(each.text) }
    const near = order.subject.flatMap((stem) => byStem.get(stem) ?? [])
    if (near.some((newer) => undoes(newer, order))) continue
    const twin = near.find((newer) => repeats(newer, order))
    if (twin) twin.repeats.push(order.id)
    else {
      later.push(order)
      for (const stem of order.subject) byStem.set(stem, [...(byStem.get(stem) ?? []), order])
    }
  }
  const isFirm = ({ detail, repeats }: Read): boolean => detail.force === 'firm' || repeats.length > 0
  const lapsed = lastTurnAt(scope) - PLAIN_ORDER_LIFE
  const standing = later.filter(
    ({ detail, text, verdict }) => !verdict && detail.force !== 'lift' && !kept.has(gistOf(text)),
  )
  return [
    ...standing.filter(isFirm),
    ...standing.filter((order) => !isFirm(order) && order.at >= lapsed),
  ].map(({ subject: _, ...order }) => order)
}

function shared(a: Read, b: Read): number {
  return a.subject.filter((stem) => b.subject.includes(stem)).length
}

function repeats(newer: Read, older: Read): boolean {
  const isAlike = shared(newer, older) >= 0.8 * Math.max(newer.subject.length, older.subject.length)
  return isAlike && newer.detail.forbids === older.detail.forbids
}

/** "Never use npm" and "always use pnpm, not npm" agree, so an order undoes another only if it names no more. */
function undoes(newer: Read, older: Read): boolean {
  if (newer.subjects[0] === older.subjects[0] || older.detail.force === 'lift') return false
  const common = shared(newer, older)
  if (newer.detail.force === 'lift')
    return (
      common >= Math.min(2, older.subject.length) &&
      common * 2 >= Math.min(newer.subject.length, older.subject.length)
    )
  return (
    newer.detail.forbids !== older.detail.forbids &&
    common >= 0.75 * Math.max(newer.subject.length, older.subject.length)
  )
}
