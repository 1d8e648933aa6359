import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { balanceOf } from '../../chain/balance'
import { withChain } from '../../chain/chain'
import { explorerUrl, type NetworkFlags, networkFacts } from '../../chain/network-choice'
import { ensureWallet, type Wallet } from '../../chain/wallet/wallet'
import { toKnosError } from '../../errors'
import { networkHere } from '../../sharing/network-here'

export type WalletResult = Wallet & {
  created: boolean
  network: string
  /** In ETH, or null if the network could not be asked. */
  balance: string | null
  explorerUrl: string | null
  faucet: string | null
}

/** Returns this machine's address and balance, making the wallet if there is none. It needs no passphrase. */
export async function wallet(context: Context, flags: NetworkFlags = {}): Promise<WalletResult> {
  requireOwner(context, 'see the wallet')
  const network = networkHere(context, flags)
  const found = ensureWallet(context.machine)
  // A teammate needs only the address, so being offline is no failure.
  const balance = await withChain(context.machine, network, (chain) => balanceOf(chain, found.address)).catch(
    (error: unknown) => context.onNotice(`The balance is unknown. ${toKnosError(error).message}`),
  )
  return {
    ...found,
    network: network.name,
    balance: balance?.eth ?? null,
    explorerUrl: explorerUrl(network.name, `address/${found.address}`),
    faucet: networkFacts(network.name).faucet ?? null,
  }
}
