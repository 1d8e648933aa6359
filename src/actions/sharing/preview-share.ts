import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { endOf } from '../../sharing/expiry'
import { type Exposure, exposureOf } from '../../sharing/exposure'
import { planShares, type ShareRequest } from '../../sharing/plan-shares'
import { listTeams } from '../../sharing/teams/team-records'
import { changesBetween, expiryFrom, type TermChange } from '../../sharing/terms'
import { checkoutToRead } from '../../sources/refresh'
import { listShares } from '../../store/access/shares'
import type { FolderGrant } from '../../store/memory/scope'

export type PreviewShareParameters = ShareRequest & {
  /** An address, or the name that a share stored. With it, the preview starts from the terms that they have. */
  reader?: string | undefined
}

export type SharePreview = Exposure & {
  grants: FolderGrant[]
  /** The terms that would differ from those that the reader has. */
  changes: TermChange[]
  /** The shares that these would take the place of, each with the expiry that it has now. */
  replaces: { path: string; expiresAt: string | null }[]
}

/** Returns what sharing these folders would show, and what it would not and why. It sends nothing. */
export async function previewShare(
  context: Context,
  parameters: PreviewShareParameters,
): Promise<SharePreview> {
  requireOwner(context, 'share')
  const checkout = await checkoutToRead(context)
  const { reader: typed } = parameters
  const active = listShares(checkout.access).filter(({ state }) => state === 'active')
  const [reader] =
    typed === undefined
      ? []
      : await import('../../sharing/known-people').then(({ findKnown, readersOf }) =>
          findKnown([...listTeams(context.machine), ...readersOf(active)], typed),
        )
  const warning =
    typed &&
    (await import('../../sharing/choose-reader')).warningIfMyself(context.machine, reader?.address ?? typed)
  if (warning) context.onNotice(warning)
  const plans = await planShares(context, checkout, parameters, reader?.address)
  const grants = plans.map(({ grant }) => grant)
  const readerName = parameters.name?.trim() ?? reader?.name ?? null
  const changes = plans.flatMap((plan) => {
    const { grant, before, published } = plan
    return changesBetween(before, {
      ...grant,
      ...expiryFrom(plan, context.machine.now()),
      published,
      readerName,
    })
  })
  const replaces = plans.flatMap(({ before }) =>
    before ? { path: before.folder, expiresAt: endOf(before) } : [],
  )
  return { grants, ...(await exposureOf(context, checkout, grants)), changes, replaces }
}
