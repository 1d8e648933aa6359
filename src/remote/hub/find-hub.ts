import { withChain } from '../../chain/chain'
import type { HeldFolder } from '../../chain/teams/check-read'
import { checkRead } from '../../chain/teams/check-read'
import { unseal } from '../../chain/teams/seal'
import { findWallet } from '../../chain/wallet/wallet'
import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import type { Pin } from '../../sharing/teams/team-cache'
import { keepPin } from '../../sharing/teams/team-cache'
import type { Team } from '../../sharing/teams/team-records'

/** Asks the chain where a team's hub is and what this wallet is to the team, and notes that. One `eth_call`. */
export async function findHub<Folder extends HeldFolder>(
  machine: Machine,
  team: Team,
  folders: readonly Folder[] = [],
): Promise<{ pin: Pin; live: Folder[]; block: number }> {
  const reader = findWallet(machine)?.address
  if (!reader)
    throw new KnosError('no_wallet', `There is no wallet here to sign in to ${team.name} with.`, {
      hint: 'Import the one that joined with `knos wallet import`, or set KNOS_PRIVATE_KEY.',
    })
  const { head, member, settings, live } = await withChain(machine, team.network, (chain) =>
    checkRead(chain, { team: team.address, reader, folders }),
  )
  const { sealedHubLocation, ...rest } = settings
  const pin = {
    ...rest,
    url: unseal(team.secret, sealedHubLocation),
    role: member?.role ?? null,
    at: machine.now(),
  }
  keepPin(machine, team, pin)
  return { pin, live, block: head.blockNumber }
}
