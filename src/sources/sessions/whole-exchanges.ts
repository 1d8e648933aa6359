import type { Placed } from './attribute'
import { type Attributed, HELD_CHARACTERS, HELD_EVENTS, opensExchange } from './attribute'

/** Regroups so that a turn is stored together with the touches that follow it, which may make it private. */
export function* wholeExchanges(stretches: Iterable<Attributed>): Generator<Attributed> {
  let group: Attributed | undefined
  let characters = 0
  for (const next of stretches) {
    const isFull = characters >= HELD_CHARACTERS || (group?.events.length ?? 0) >= HELD_EVENTS
    if (group && (isFull || group.events.length === 0 || opensExchange(next.events[0]))) {
      yield withLatestTodos(group)
      group = undefined
      characters = 0
    }
    for (const event of next.events) if ('text' in event) characters += event.text.length
    group = { ...next, events: group?.events.concat(next.events) ?? next.events }
  }
  if (group) yield withLatestTodos(group)
}

/** An agent restates its list at every step, and only where it ended is worth finding. */
function withLatestTodos(group: Attributed): Attributed {
  const isList = (event: Placed): boolean => event.type === 'turn' && event.part === 'todos'
  const latest = new Map(group.events.filter(isList).map((list) => [list.exchange, list]))
  return {
    ...group,
    events: group.events.filter((event) => !isList(event) || latest.get(event.exchange) === event),
  }
}
