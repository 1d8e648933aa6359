import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { withChain } from '../../chain/chain'
import { deploy, isDeployed } from '../../chain/deploy'
import { type NetworkFlags, transactionUrl } from '../../chain/network-choice'
import { withWalletTurn } from '../../chain/wallet-turn'
import { networkHere } from '../../sharing/network-here'
import { type Whereabouts, whereabouts } from '../../sharing/on-chain'
import { signerOf } from '../../sharing/own-wallet'

/** The transaction is null if the contract was already there. */
export type DeployContractResult = Whereabouts & { transaction: string | null; explorerUrl: string | null }

/** Deploys KnosAccess if the network lacks it, and returns its address, which is the same on every chain. */
export async function deployContract(
  context: Context,
  flags: NetworkFlags = {},
): Promise<DeployContractResult> {
  requireOwner(context, 'deploy the contract')
  const choice = networkHere(context, flags)
  const transaction = await withChain(context.machine, choice, async (chain) => {
    if ((await isDeployed(chain)).value) return null
    const account = signerOf(context)
    return (await withWalletTurn(chain, account, () => deploy(chain, account))).transaction
  })
  return {
    ...whereabouts(choice.name),
    transaction,
    explorerUrl: transactionUrl(choice.name, transaction),
  }
}
