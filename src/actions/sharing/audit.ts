import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { parseAddress } from '../../chain/address'
import { KnosError } from '../../errors'
import type { AccessHistory } from '../../sharing/access-history'
import { accessHistory } from '../../sharing/access-history'
import { findKnown, readersOf } from '../../sharing/known-people'
import { strangerAttempts } from '../../sharing/machine-database'
import { membersBehind } from '../../sharing/teams/as-reader'
import { type AuditEntry, listAudit } from '../../store/access/audit'
import { listShares } from '../../store/access/shares'
import { isoTime, parseMoment } from '../../text/time'

export type AuditParameters = {
  /** Only this address, or the name that a share stored. */
  reader?: string | undefined
  /** A date, or a span such as "7d". */
  since?: string | undefined
  /** A date, or a span: only up to then. */
  until?: string | undefined
  /** List shares, changes of terms and unshares, in place of reads. */
  changes?: boolean | undefined
  /** How many entries at most; 50 by default. */
  limit?: number | undefined
}

export type AuditResult = Partial<AccessHistory> & {
  /** Newest first. */
  entries: (Omit<AuditEntry, 'at'> & { at: string; readerName: string | null })[]
  /** Attempts on this whole machine by addresses that were never given a share. */
  strangers: number
}

const MOST_ENTRIES = 100_000

/** Returns who asked this repo what, and what they were given. */
export async function audit(
  context: Context,
  { reader, since: from, until: to, changes, limit = 50 }: AuditParameters = {},
): Promise<AuditResult> {
  requireOwner(context, 'read the audit trail')
  if (!Number.isInteger(limit) || limit < 1 || limit > MOST_ENTRIES)
    throw new KnosError('bad_limit', `The limit must be a whole number from 1 to ${MOST_ENTRIES}.`, {
      hint: 'Leave it out to get 50.',
    })
  const { access, machine } = checkoutOf(context)
  const now = machine.now()
  const since = from === undefined ? undefined : parseMoment(from, { now, edge: 'start' })
  const until = to === undefined ? undefined : parseMoment(to, { now, edge: 'end' })
  const shares = listShares(access)
  const people = [...readersOf(shares), ...membersBehind(machine, shares)]
  const known = findKnown(people, reader ?? '').map(({ address }) => address)
  const readers = reader === undefined ? undefined : known.length > 0 ? known : [parseAddress(reader)]
  const filter = { readers, since, until, limit }
  const strangers = strangerAttempts(machine, since)
  if (changes) return { entries: [], strangers, ...accessHistory(access, { ...filter, until: until ?? now }) }
  const entries = listAudit(access, filter).map((entry) => ({
    ...entry,
    at: isoTime(entry.at),
    readerName: people.find(({ address, name }) => address === entry.reader && name)?.name ?? null,
  }))
  return { entries, strangers }
}
