import { LIMITS } from '../limits'
import type { Answer } from '../reply'
import { sessionsStartingWith, turnsOf } from '../store/memory/read-sessions'
import type { Scope } from '../store/memory/scope'
import { toAnswer } from './answer'
import type { Lines } from './look-up'

/** As much of a session's id as a citation gives. */
const SHORTEST_REF = 8
const TURNS_AT_ONCE = 200

/** Returns the start of a session's id if that names it, or else all of it. */
export function shortSessionRef(scope: Scope, session: string): string {
  const short = session.slice(0, SHORTEST_REF)
  return sessionsStartingWith(scope, short).length === 1 ? short : session
}

/** Returns the visible turns of the session with this id or start of one, by their numbers, as many as fit. */
export function lookUpSession(
  scope: Scope,
  ref: string,
  { from, to = Infinity }: Lines = { from: 1 },
): { answers: Answer[]; next?: string } {
  const [session, rival] = sessionsStartingWith(scope, ref)
  if (!session || (session !== ref && (rival || ref.length < SHORTEST_REF))) return { answers: [] }
  const count = Math.max(0, Math.min(TURNS_AT_ONCE + 1, to - from + 1))
  const answers: Answer[] = []
  let room: number = LIMITS.shownCharacters
  for (const turn of turnsOf(scope, session, [
    { from: 'start', count, skip: Math.max(0, from - 1) },
  ]).flat()) {
    if (room <= 0 || answers.length === TURNS_AT_ONCE)
      return { answers, next: `${ref}:${from + answers.length}${to === Infinity ? '' : `-${to}`}` }
    answers.push(toAnswer(scope, turn))
    room -= turn.text.length
  }
  return { answers }
}
