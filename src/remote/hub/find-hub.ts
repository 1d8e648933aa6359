import { withChain } from '../../chain/chain'
import type { HeldFolder, Verdict } from '../../chain/teams/check-read'
import { checkRead } from '../../chain/teams/check-read'
import { unseal } from '../../chain/teams/seal'
import { findWallet } from '../../chain/wallet/wallet'
import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import type { Pin } from '../../sharing/teams/team-cache'
import { cachedOf, keepPin } from '../../sharing/teams/team-cache'
import type { Team } from '../../sharing/teams/team-records'
import { SECOND } from '../../text/time'

/** `live` has those of the folders that the team may read, as of `block`. */
export type FoundHub<Folder> = { pin: Pin; live: Folder[]; block: number }

/** Any answer that is fresh enough is past a block that was seen this long ago. */
const BLOCK_COUNTS_MS = 30 * SECOND

/** Asks the chain where a team's hub is and what this wallet is to the team, and notes that. One `eth_call`. */
export async function findHub<Folder extends HeldFolder>(
  machine: Machine,
  team: Team,
  folders: readonly Folder[] = [],
  signal?: AbortSignal,
): Promise<FoundHub<Folder>> {
  const reader = findWallet(machine)?.address
  if (!reader)
    throw new KnosError('no_wallet', `There is no wallet here to sign in to ${team.name} with.`, {
      hint: 'Import the one that joined with `knos wallet import`, or set KNOS_PRIVATE_KEY.',
    })
  // A node that is behind must not bring back a former hub, or rules that hide less.
  const last = cachedOf(machine, team).pin
  const notBefore = last && Math.abs(machine.now() - last.at) < BLOCK_COUNTS_MS ? last.block : 0
  const verdict = await withChain(
    machine,
    team.network,
    (chain) => checkRead(chain, { team: team.address, reader, folders, notBefore }),
    signal,
  )
  const pin = pinFrom(machine, team, verdict)
  keepPin(machine, team, pin)
  return { pin, live: verdict.live, block: pin.block }
}

export function pinFrom(machine: Machine, team: Team, { head, member, settings }: Verdict<unknown>): Pin {
  const { sealedHubLocation, ...rest } = settings
  const url = unseal(team.secret, sealedHubLocation)
  return { ...rest, url, role: member?.role ?? null, block: head.blockNumber, at: machine.now() }
}
