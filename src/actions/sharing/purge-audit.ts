import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { eraseAuditEntry } from '../../store/access/audit'
import { scrub } from '../../store/scrub'

export type PurgeAuditParameters = { entries: readonly number[] }

export type PurgeAuditResult = { purged: number[] }

/** Erases the questions of audit entries for good, and returns their numbers. The trail still verifies. */
export async function purgeAudit(
  context: Context,
  { entries }: PurgeAuditParameters,
): Promise<PurgeAuditResult> {
  requireOwner(context, 'purge')
  const { access } = checkoutOf(context)
  access.write(() => {
    for (const entry of entries)
      if (!eraseAuditEntry(access, entry))
        throw new KnosError('unknown_id', 'The audit trail has no such entry, so nothing was erased.', {
          hint: 'Run `knos audit` for the numbers.',
        })
  })
  scrub(access)
  return { purged: [...new Set(entries)] }
}
