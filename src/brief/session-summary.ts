import { shortSessionRef } from '../search/look-up-session'
import type { Scope } from '../store/memory/scope'
import { oneLine } from '../text/phrases'
import { isoTime } from '../text/time'
import { excerpt, failureLine } from './excerpt'
import type { Recap, SessionOutcome } from './recap'

/** A session in a line. */
export type SessionSummary = {
  /** The host's id for it, and as much of that as `show` needs. */
  id: string
  ref: string
  host: string
  branch: string | null
  /** When it last said anything. */
  at: string
  /** The start of its first request. */
  request: string
  outcome: SessionOutcome
  /** The failed command, the first open to-do, the request with no reply, or else the closing reply. */
  detail: string
}

const CHARACTERS = 200

export function summarise(scope: Scope, recap: Recap): SessionSummary {
  const { session, last, branch, opening, request, reply, open, failure, outcome } = recap
  const detail =
    (failure && failureLine(failure.text, CHARACTERS)) ??
    open[0] ??
    (outcome === 'interrupted' ? request : reply)?.text
  return {
    id: session,
    ref: shortSessionRef(scope, session),
    host: last.host ?? '',
    branch,
    at: isoTime(last.at),
    request: oneLine((opening ?? request)?.text ?? '', CHARACTERS),
    outcome,
    detail: excerpt(detail ?? '', CHARACTERS),
  }
}
