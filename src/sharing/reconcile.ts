import type { ChainGrant } from '../chain/read-grants'
import { activateShare, dropPendingShare, noteRevocation, type Share } from '../store/access/shares'
import type { Database } from '../store/database'

export type GrantKey = Pick<ChainGrant, 'owner' | 'reader' | 'folderId'>

/** Returns the one in a list of grants or shares that has the same owner, reader and folder. */
export function grantOf<Grant extends GrantKey>(
  grants: readonly Grant[],
  { owner, reader, folderId }: GrantKey,
): Grant | undefined {
  return grants.find(
    (grant) => grant.owner === owner && grant.reader === reader && grant.folderId === folderId,
  )
}

export type ReconcileOptions = {
  /** Listed before the chain was asked, so that its answer covers each of them. */
  shares: readonly Share[]
  grants: readonly ChainGrant[]
  /** Whether nothing is in flight, so that a pending share missing from the chain will never reach it. */
  final: boolean
}

/** Finishes the records that a killed or failed command left open. It never undoes a revocation. */
export function reconcile(access: Database, { shares, grants, final }: ReconcileOptions): void {
  for (const share of shares) {
    const grant = grantOf(grants, share)
    if (share.state === 'pending') {
      if (grant?.expiresAt === share.expiresAt) activateShare(access, share)
      else if (final) dropPendingShare(access, share)
    } else if (share.state === (grant ? 'revoked' : 'revoking')) {
      noteRevocation(access, share, grant ? 'revoking' : 'revoked')
    }
  }
}
