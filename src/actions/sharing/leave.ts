import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { forgetOwner } from '../../remote/owner-notes'
import { findPeer, nameOf } from '../../remote/peers'
import { deletePeer, listPeers } from '../../sharing/machine-database'

/** The owner may be left out when only one is joined. */
export type LeaveParameters = { owner?: string | undefined }

export type LeaveResult = { owner: string; ownerName: string | null; url: string }

/** Forgets a joined owner, so that no question goes to them again, and returns who it was. Their grants stand. */
export async function leave(context: Context, parameters: LeaveParameters = {}): Promise<LeaveResult> {
  requireOwner(context, 'leave an owner')
  const peers = listPeers(context.machine)
  if (parameters.owner === undefined && peers.length > 1)
    throw new KnosError('usage', 'This machine has joined more than one owner.', {
      hint: `Name one of: ${peers.map(nameOf).join(', ')}.`,
    })
  const { owner, name, url } = findPeer(context.machine, parameters.owner ?? peers[0]?.owner ?? '')
  forgetOwner(context.machine, owner)
  deletePeer(context.machine, owner)
  return { owner, ownerName: name, url }
}
