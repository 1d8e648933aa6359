import { isFixed } from '../store/memory/failures'
import type { Filter } from '../store/memory/gate'
import type { Passage } from '../store/memory/passage'
import type { TurnQuery } from '../store/memory/read-sessions'
import { editsOf, turnsOf } from '../store/memory/read-sessions'
import type { Scope } from '../store/memory/scope'
import { readResumeQuestion } from './resume-question'
import { hasSubstance, isCheck, onlyLooked, saysAllPasses, saysUnfinished } from './signs'

/** How a session ended: on a failed command, with work left, on a request with no reply, or on a plain reply. */
export type SessionOutcome = 'failing' | 'unfinished' | 'interrupted' | 'answered'

/** The few passages that say what a session was for, and where it got to. */
export type Recap = {
  session: string
  /** Its newest passage, which has its host and time. */
  last: Passage
  branch: string | null
  /** The first and the last request with something to it. */
  opening: Passage | undefined
  request: Passage | undefined
  /** The last reply with something to it. */
  reply: Passage | undefined
  plan: Passage | undefined
  /** The latest to-do list, if any of it is open, and those tasks. */
  todos: Passage | undefined
  open: string[]
  failure: Passage | undefined
  edited: string[]
  outcome: SessionOutcome
}

export type RecapOptions = {
  filter?: Filter | undefined
  /** Sessions that came after it, in which a failed command may have passed. */
  later?: readonly string[]
}

/** How far from a session's end to look for a turn of each sort. */
const DEPTH = 5
/** A longer turn has more to it than "where did we leave off?". */
const BARE_QUESTION = 60
const TURNS: readonly TurnQuery[] = [
  { of: 'person', from: 'start', count: 3 },
  { of: 'person', from: 'end', count: DEPTH },
  { of: 'assistant', from: 'end', count: 3 },
  { of: 'error', from: 'end', count: DEPTH },
  { of: 'plan', from: 'end', count: 1 },
  { of: 'todos', from: 'end', count: 1 },
]

/** Returns the recap of what the reader sees of a session, or undefined if that is nothing. */
export function recap(
  scope: Scope,
  session: string,
  { filter, later = [] }: RecapOptions = {},
): Recap | undefined {
  const [first = [], requests = [], replies = [], errors = [], [plan] = [], [list] = []] = turnsOf(
    scope,
    session,
    TURNS,
    filter,
  )
  const ends = [requests[0], replies[0], errors[0], plan, list].filter((turn) => turn !== undefined)
  const [last] = ends.sort((a, b) => (isAfter(a, b) ? -1 : 1))
  if (!last) return undefined

  const isRequest = ({ text }: Passage): boolean =>
    hasSubstance(text) && (text.length > BARE_QUESTION || readResumeQuestion(text) === undefined)
  const opening = first.find(isRequest)
  const request = requests.find(isRequest) ?? opening
  const reply = replies.find(({ text }) => hasSubstance(text)) ?? replies[0]
  const open = [...(list?.text ?? '').matchAll(/^- \[ \] (.+)/gm)].map(([, task = '']) => task)
  const edits = editsOf(scope, session, filter)
  const failure = errors.find((error) => {
    if (onlyLooked(error.text) || replies.some((turn) => isAfter(turn, error) && saysAllPasses(turn.text)))
      return false
    if (!isCheck(error.text) && edits.some(({ at }) => at > error.at)) return false
    return ![session, ...later].some((ref) => isFixed(scope, { ...error, ref }))
  })

  const isLeftOpen =
    open.length > 0 || last === plan || [requests[0], reply].some((turn) => turn && saysUnfinished(turn.text))
  const isUnanswered = request !== undefined && !(replies[0] && isAfter(replies[0], request))
  return {
    session,
    last,
    branch: last.branch,
    opening,
    request,
    reply,
    plan,
    todos: open.length > 0 ? list : undefined,
    open,
    failure,
    edited: edits.map(({ path }) => path),
    outcome: failure ? 'failing' : isLeftOpen ? 'unfinished' : isUnanswered ? 'interrupted' : 'answered',
  }
}

/** Returns the recaps of sessions, given newest first, in that order. */
export function recapAll(scope: Scope, sessions: readonly string[], filter?: Filter): Recap[] {
  return sessions
    .flatMap(
      (session, at) =>
        recap(scope, session, { filter, later: sessions.slice(Math.max(0, at - DEPTH), at) }) ?? [],
    )
    .sort((a, b) => b.last.at - a.last.at)
}

/** Some hosts give a whole transcript one time, so the order of storing breaks ties. */
export function isAfter(a: Passage, b: Passage): boolean {
  return a.at === b.at ? a.seq > b.seq : a.at > b.at
}
