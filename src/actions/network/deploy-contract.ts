import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import * as knosAccess from '../../chain/artifacts/knos-access'
import * as knosTeams from '../../chain/artifacts/knos-teams'
import { withChain } from '../../chain/chain'
import type { Deployment } from '../../chain/deploy'
import { deploy, isDeployed } from '../../chain/deploy'
import { type NetworkFlags, transactionUrl } from '../../chain/network-choice'
import { withWalletTurn } from '../../chain/wallet-turn'
import { networkHere } from '../../sharing/network-here'
import { type Whereabouts, whereabouts } from '../../sharing/on-chain'
import { signerOf } from '../../sharing/own-wallet'

export type DeployContractParameters = NetworkFlags & {
  /** Also KnosTeams. */
  teams?: boolean | undefined
}

/** The transaction is null if the contract was already there. */
export type DeployContractResult = Whereabouts & {
  transaction: string | null
  explorerUrl: string | null
  teams?: Deployment
}

/** Deploys KnosAccess if the network lacks it, and returns its address, which is the same on every chain. */
export async function deployContract(
  context: Context,
  parameters: DeployContractParameters = {},
): Promise<DeployContractResult> {
  requireOwner(context, 'deploy the contract')
  const choice = networkHere(context, parameters)
  const ensure = ({
    address,
    bytecode,
  }: {
    address: `0x${string}`
    bytecode: `0x${string}`
  }): Promise<Deployment> =>
    withChain(context.machine, choice, async (chain) => {
      if ((await isDeployed(chain, address)).value) return { address, transaction: null }
      const account = signerOf(context)
      return withWalletTurn(chain, account, () => deploy(chain, account, bytecode))
    })
  const { transaction } = await ensure(knosAccess)
  return {
    ...whereabouts(choice.name),
    transaction,
    explorerUrl: transactionUrl(choice.name, transaction),
    ...(parameters.teams && { teams: await ensure(knosTeams) }),
  }
}
