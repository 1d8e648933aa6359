import { z } from 'zod'
import { KnosError } from '../../errors'
import type { Team } from '../../sharing/teams/team-records'
import { printableLine } from '../../text/printable'
import { BAD_REQUEST } from '../owner-refused'

const Refusal = z.object({ error: z.object({ code: z.string(), message: z.string() }) })

/** The refusals that a member's knos acts on, in its own words. */
const KNOWN: Readonly<Record<string, (team: string) => [message: string, hint: string]>> = {
  not_member: (team) => [
    `This wallet is not a member of ${team}.`,
    `Ask an admin for a new code, or run \`knos leave ${team}\`.`,
  ],
  not_writer: (team) => [`This wallet is not a writer of ${team}.`, 'Ask an admin to make it one.'],
  not_hub: (team) => [
    `That machine is no longer ${team}'s hub.`,
    'Run `knos serve` on the one that `knos team` names.',
  ],
  no_rules: (team) => [
    `${team}'s hub lacks the team's private rules, so it serves nothing.`,
    'Any writer who has them can run `knos sync`.',
  ],
  wrong_limit: (team) => [
    `This machine does not know which of ${team}'s folders it is limited to.`,
    'Run `knos join` with the same code again.',
  ],
  out_of_step: (team) => [`${team}'s hub holds another slice than was last sent.`, 'Run `knos sync` again.'],
  rate_limited: (team) => [`${team}'s hub is limiting requests from this wallet.`, 'Try again in a minute.'],
}

/** Returns the error for a hub's refusal. Words that it chose are quoted. */
export function hubRefused({ name }: Team, response: Response, body: unknown): KnosError {
  const { code = '', message = `HTTP ${response.status}, and no knos reply` } =
    Refusal.safeParse(body).data?.error ?? {}
  const [known, hint = 'Try again later, or tell whoever runs it.'] = Object.hasOwn(KNOWN, code)
    ? (KNOWN[code]?.(name) ?? [])
    : []
  if (known) return new KnosError(code, known, { hint })
  const said = `${name}'s hub said: "${printableLine(message, 300)}"`
  return BAD_REQUEST.test(code)
    ? new KnosError('hub_refused', said, { hint: 'Change the request, then try again.' })
    : new KnosError(code ? 'hub_failed' : 'owner_refused', said, { hint })
}
