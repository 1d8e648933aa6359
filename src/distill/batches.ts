import type { Passage } from '../store/memory/passage'

/** About 10,000 tokens: enough for a decision and its reversal to meet, and quick to answer. */
const BATCH_CHARACTERS = 40_000
/** What a turn's label, speaker and date add. */
const LINE_CHARACTERS = 80

/** Returns the turns in batches of one call each, with a session's turns together and in order. */
export function inBatches(turns: readonly Passage[]): Passage[][] {
  const sessions = new Map<string, Passage[]>()
  for (const turn of turns) {
    if (!sessions.has(turn.ref)) sessions.set(turn.ref, [])
    sessions.get(turn.ref)?.push(turn)
  }

  const batches: Passage[][] = []
  let room = 0
  for (const session of sessions.values()) {
    const whole = sizeOf(session)
    // A session is cut only if no batch could hold it.
    if (whole > room && whole <= BATCH_CHARACTERS) room = 0
    for (const turn of session) {
      if (sizeOf([turn]) > room) {
        batches.push([])
        room = BATCH_CHARACTERS
      }
      batches.at(-1)?.push(turn)
      room -= sizeOf([turn])
    }
  }
  return batches
}

/** Returns how many characters these add to a prompt. */
export function sizeOf(passages: readonly Passage[]): number {
  return passages.reduce((sum, { text }) => sum + text.length + LINE_CHARACTERS, 0)
}
