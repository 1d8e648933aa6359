import type { Context } from '../access/context'
import type { Read } from '../access/view'
import { isName, parseAddress } from '../chain/address'
import { KnosError } from '../errors'
import { checkLimit, LIMITS } from '../limits'
import { notShared, type Reply } from '../reply'
import { findRepo, locateRepo } from '../repo/find-repo'
import { countStranger, listPeers } from '../sharing/machine-database'
import { findKnown, readersOf } from '../sharing/people'
import { listShares } from '../store/access/shares'
import { readGranted } from './granted'

/** Returns the reply to a read that involves somebody else: for them from here, or from them for us. */
export async function routeShared<Result extends Reply>(
  context: Context,
  read: Read<Result>,
): Promise<Result | Reply> {
  const { caller, machine, cwd, stores } = context
  const { onBehalfOf, from } = read
  checkLimit('The name', Math.max(onBehalfOf?.length ?? 0, from?.length ?? 0), LIMITS.nameCharacters)
  if (caller.kind === 'teammate')
    return (await import('./choose-for-teammate')).readForTeammate(context, caller, read)

  const isOurs = onBehalfOf === undefined || (await isOwnWallet(context, onBehalfOf))
  if (from !== undefined && !isOurs)
    throw new KnosError(
      'wrong_caller',
      "A teammate can be asked only on behalf of this machine's own wallet.",
      {
        hint: 'Leave out on_behalf_of.',
      },
    )
  if (from !== undefined || (isOurs && listPeers(machine).length > 0))
    return (await import('./remote')).readFromPeers(context, read)

  const repo = isOurs ? locateRepo(machine, cwd) : findRepo(machine, cwd)
  const workspace = repo && stores.has(repo) ? stores.workspace(repo) : undefined
  const typed = onBehalfOf ?? ''
  // Only names that a share has stored count. A look-up would let a question reach the network.
  const shares = workspace ? listShares(workspace.access).toSorted((a, b) => b.sharedAt - a.sharedAt) : []
  const [known] = /^\s*0x\w+\s*$/i.test(typed) ? [] : findKnown(readersOf(shares), typed)
  const reader = known?.address ?? (isName(typed) ? undefined : parseAddress(typed))
  if (workspace && reader && shares.some((share) => share.reader === reader))
    return readGranted(context, workspace, read, { reader })
  countStranger(machine)
  return notShared()
}

async function isOwnWallet({ machine }: Context, typed: string): Promise<boolean> {
  const { findWallet } = await import('../chain/wallet/wallet')
  try {
    return findWallet(machine)?.address === parseAddress(typed)
  } catch {
    // Checking a grant needs no key, so a damaged one is no reason to fail.
    return false
  }
}
