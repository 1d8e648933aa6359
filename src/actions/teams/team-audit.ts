import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { parseAddress } from '../../chain/address'
import { withChain } from '../../chain/chain'
import { readHistory } from '../../chain/teams/read-history'
import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import { callHub } from '../../remote/hub/call-hub'
import { findKnown } from '../../sharing/known-people'
import type { TeamFlags } from '../../sharing/teams/choose-team'
import { chooseTeam } from '../../sharing/teams/choose-team'
import type { Team } from '../../sharing/teams/team-records'
import { namesIn } from '../../team/member-names'
import { isoTime, parseMoment } from '../../text/time'
import type { AuditParameters, AuditResult } from '../sharing/audit'

export type TeamAuditParameters = Pick<AuditParameters, 'reader' | 'since' | 'until' | 'limit'> & TeamFlags

const MOST_ENTRIES = 1000

/** Returns the reads that a team's hub answered from this wallet's slices. An admin gets all of them. */
export async function teamAudit(context: Context, parameters: TeamAuditParameters): Promise<AuditResult> {
  requireOwner(context, "read a hub's audit trail")
  const { machine } = context
  const { reader, limit = 50 } = parameters
  if (!Number.isInteger(limit) || limit < 1 || limit > MOST_ENTRIES)
    throw new KnosError('bad_limit', `The limit must be a whole number from 1 to ${MOST_ENTRIES}.`, {
      hint: 'Leave it out to get 50.',
    })
  const team = chooseTeam(machine, parameters)
  const moment = (typed: string | undefined, edge: 'start' | 'end'): number | undefined =>
    typed === undefined ? undefined : Math.round(parseMoment(typed, { now: machine.now(), edge }))
  const readers = reader === undefined ? undefined : [await addressOf(machine, team, reader)]
  const request = {
    readers,
    limit,
    since: moment(parameters.since, 'start'),
    until: moment(parameters.until, 'end'),
  }
  const { entries } = (await callHub(machine, team, 'audit', request)).reply
  const nameOf = await namesIn(
    machine,
    team,
    entries.map((entry) => entry.reader),
  )
  return {
    strangers: 0,
    entries: entries.map((entry) => ({
      ...entry,
      at: isoTime(entry.at),
      readerName: nameOf(entry.reader) ?? null,
    })),
  }
}

/** Somebody who has left may be asked about too. */
async function addressOf(machine: Machine, team: Team, typed: string): Promise<`0x${string}`> {
  const spells = await withChain(machine, team.network, (chain) => readHistory(chain, team))
  return findKnown(spells, typed).at(-1)?.address ?? parseAddress(typed)
}
