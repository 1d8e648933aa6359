import type { LocalContext } from '../../access/admit'
import {
  chooseNetwork,
  chooseNetworkName,
  LOCAL,
  type NetworkChoice,
  type NetworkFlags,
} from '../../chain/network-choice'
import { KnosError } from '../../errors'
import { keptDefaultNetwork } from '../kept-network'
import { networkHere } from '../network-here'
import type { InviteCode } from './invite-code'
import { listTeams } from './team-records'

/** Returns how to reach a code's network. A code never takes a machine off the network that it was set to. */
export function networkOfCode(
  context: LocalContext,
  code: InviteCode,
  { network, rpcUrl }: NetworkFlags,
): NetworkChoice {
  const { machine } = context
  const fallback = keptDefaultNetwork(machine) ?? { name: code.network, rpcUrls: [] }
  const wanted = chooseNetworkName({ network, rpcUrl, env: machine.env, fallback })
  if (wanted !== code.network)
    throw new KnosError('wrong_chain', `That code is for another chain: ${code.network}, not ${wanted}.`, {
      hint:
        code.network === LOCAL
          ? "Add --network local, with KNOS_LOCAL_CHAIN set to the admin's local-chain.db."
          : `To join there, add --network ${code.network}.`,
    })
  const kept = listTeams(machine).find((team) => team.network.name === wanted)?.network
  const flags = { network: wanted, rpcUrl }
  return kept ? chooseNetwork({ ...flags, env: machine.env, kept }) : networkHere(context, flags)
}
