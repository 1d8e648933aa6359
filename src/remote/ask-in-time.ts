import type { Machine } from '../machine'
import type { Peer } from '../sharing/machine-database'
import type { OwnerCall } from './ask-owner'
import { askOwner, hangUp } from './ask-owner'
import { inTime, requireNotResting } from './in-time'

/** As `askOwner`, but it waits no longer than `timeout`, and not at all for an owner who lately kept it waiting. */
export async function askInTime(
  machine: Machine,
  peer: Peer,
  call: OwnerCall,
  timeout: number,
): ReturnType<typeof askOwner> {
  requireNotResting(machine, peer.owner)
  return inTime(machine, peer.owner, askOwner(machine, peer, call), {
    timeout,
    cutOff: () => hangUp(machine, peer),
  })
}
