import type { SessionEvent, Step } from './history'
import { type Scene, step } from './scene'

export type MessageList<State> = {
  scene: State
  ids: readonly string[]
  /** Returns a message's events, or undefined if it is missing or broken. */
  interpret: (id: string, scene: State, isLast: boolean) => SessionEvent[] | undefined
}

type Place<State> = { count: number; last: string; scene: State }

/**
 * Yields the steps of a session whose messages are rows that change in place. The cursor stays before the
 * last message that could be read, which may still be growing.
 */
export function* readMessages<State extends Scene>(
  { scene, ids, interpret }: MessageList<State>,
  cursor?: string,
): Generator<Step> {
  const saved = cursor ? (JSON.parse(cursor) as Place<State>) : undefined
  // The saved message has moved or gone when the person has rewound the chat.
  const place = saved && ids[saved.count - 1] === saved.last ? saved : { count: 0, last: '', scene }
  let settled = step(place, [])
  let skipped = 0
  yield settled
  for (const [index, id] of [...ids.entries()].slice(place.count)) {
    const events = interpret(id, place.scene, index === ids.length - 1)
    if (!events) {
      skipped++
      continue
    }
    yield { ...settled, events, skipped, directory: place.scene.directory }
    skipped = 0
    place.count = index + 1
    place.last = id
    settled = step(place, [])
  }
}
