import { z } from 'zod'
import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { withEveryProject } from '../../project/every-project'
import { isSignedBy, Receipt } from '../../remote/receipt'
import { checkAudit, hasAuditEntry } from '../../store/access/audit'
import type { AuditFault } from '../../store/access/hash-chain'
import { checkChanges } from '../../store/access/share-changes'
import { listShares } from '../../store/access/shares'

/** `reply` is the JSON that a teammate was given, or just a receipt from it. */
export type VerifyAuditParameters = { reply?: string | undefined }

export type VerifyAuditResult = {
  intact: boolean
  entries: number
  /** How many have had their question erased. */
  purged: number
  faults: AuditFault[]
  /** The same, among the shares, changes of terms and unshares. */
  changeFaults: AuditFault[]
  /** For each receipt: whether a wallet that shared here signed it, and whether its entries are still here. */
  receipts: { signed: boolean; journalled: boolean }[]
}

const Receipts = z.union([
  z.object({ receipts: z.array(Receipt).min(1) }).transform(({ receipts }) => receipts),
  z.object({ receipt: Receipt }).transform(({ receipt }) => [receipt]),
  Receipt.transform((receipt) => [receipt]),
])

/** Returns every entry of this repo's trail that was edited or removed. A receipt also exposes a full rewrite. */
export async function verifyAudit(
  context: Context,
  { reply }: VerifyAuditParameters = {},
): Promise<VerifyAuditResult> {
  requireOwner(context, 'verify the audit trail')
  const { access } = checkoutOf(context)
  const found = { ...checkAudit(access), changeFaults: checkChanges(access) }
  const given = reply === undefined ? [] : parseReceipts(reply)
  // One reply can draw on several repos, each with an entry of its own.
  const receipts = await withEveryProject(context.machine, (repos) =>
    Promise.all(
      given.map(async (receipt) => ({
        signed:
          repos.some(({ access }) => listShares(access, { owner: receipt.owner }).length > 0) &&
          (await isSignedBy(receipt, receipt.owner)),
        journalled: receipt.entries.every((hash) => repos.some(({ access }) => hasAuditEntry(access, hash))),
      })),
    ),
  )
  return {
    intact:
      found.faults.length + found.changeFaults.length === 0 &&
      receipts.every(({ signed, journalled }) => signed && journalled),
    ...found,
    receipts,
  }
}

function parseReceipts(text: string): Receipt[] {
  try {
    return Receipts.parse(JSON.parse(text))
  } catch {
    throw new KnosError('bad_receipt', 'That holds no receipt.', {
      hint: 'Give the output of `knos ask --from <owner> --json`.',
    })
  }
}
