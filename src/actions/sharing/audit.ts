import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { parseAddress } from '../../chain/address'
import { KnosError } from '../../errors'
import { strangerAttempts } from '../../sharing/machine-database'
import { findKnown, readersOf } from '../../sharing/people'
import { type AuditEntry, listAudit } from '../../store/access/audit'
import { listShares } from '../../store/access/shares'
import { isoTime, parseMoment } from '../../text/time'

export type AuditParameters = {
  /** Only this address, or the name that a share stored. */
  reader?: string | undefined
  /** A date, or a span such as "7d". */
  since?: string | undefined
  /** How many entries at most; 50 by default. */
  limit?: number | undefined
}

export type AuditResult = {
  /** Newest first. */
  entries: (Omit<AuditEntry, 'at'> & { at: string; readerName: string | null })[]
  /** Attempts on this whole machine by addresses that were never given a share. */
  strangers: number
}

const MOST_ENTRIES = 100_000

/** Returns who asked this repo what, and what they were given. */
export async function audit(
  context: Context,
  { reader, since: typed, limit = 50 }: AuditParameters = {},
): Promise<AuditResult> {
  requireOwner(context, 'read the audit trail')
  if (!Number.isInteger(limit) || limit < 1 || limit > MOST_ENTRIES)
    throw new KnosError('bad_limit', `The limit must be a whole number from 1 to ${MOST_ENTRIES}.`, {
      hint: 'Leave it out to get 50.',
    })
  const { access, machine } = checkoutOf(context)
  const since = typed === undefined ? undefined : parseMoment(typed, { now: machine.now(), edge: 'start' })
  const shares = listShares(access)

  const known = findKnown(readersOf(shares), reader ?? '').map(({ address }) => address)
  const readers = reader === undefined ? undefined : known.length > 0 ? known : [parseAddress(reader)]
  const entries = listAudit(access, { readers, since, limit }).map((entry) => ({
    ...entry,
    at: isoTime(entry.at),
    readerName: shares.find((share) => share.reader === entry.reader && share.readerName)?.readerName ?? null,
  }))
  return { entries, strangers: strangerAttempts(machine, since) }
}
