import { type Attributed, HELD_CHARACTERS, HELD_EVENTS, isPrompt } from './attribute'

/** Regroups so that a turn is stored together with the touches that follow it, which may make it private. */
export function* wholeExchanges(stretches: Iterable<Attributed>): Generator<Attributed> {
  let group: Attributed | undefined
  let characters = 0
  for (const next of stretches) {
    const isFull = characters >= HELD_CHARACTERS || (group?.events.length ?? 0) >= HELD_EVENTS
    if (group && (isFull || group.events.length === 0 || isPrompt(next.events[0]))) {
      yield group
      group = undefined
      characters = 0
    }
    for (const event of next.events) if (event.type === 'turn') characters += event.text.length
    group = { ...next, events: group?.events.concat(next.events) ?? next.events }
  }
  if (group) yield group
}
