import type { FacilitatorClient } from '@x402/core/server'
import type { Address } from 'viem'
import { balanceOf } from '../chain/balance'
import type { Chain } from '../chain/chain'
import { SETTLEMENT_WALLET, unlockWallet } from '../chain/wallet/wallet'
import { KnosError } from '../errors'
import { ownFacilitator } from './own-facilitator'
import { remoteFacilitator } from './remote-facilitator'
import { type Token, tokenToSellFor } from './token'

/** How a seller is paid. The settler is the wallet that pays the fees, or null when a facilitator does. */
export type Settlement = { facilitator: FacilitatorClient; token: Token; settler: Address | null }

/** Returns the facilitator at `url`, or without one, this process. Throws if it could not settle a payment. */
export async function openSettlement(chain: Chain, url: string | undefined): Promise<Settlement> {
  const unlock = (): ReturnType<typeof unlockWallet> => unlockWallet(chain.machine, SETTLEMENT_WALLET)
  if (url !== undefined) {
    const facilitator = await remoteFacilitator(chain, url)
    return { facilitator, token: await tokenToSellFor(chain, unlock), settler: null }
  }
  const account = unlock()
  if ((await balanceOf(chain, account.address)).wei === 0n)
    throw new KnosError(
      'unfunded',
      `The settlement wallet ${account.address} has no ETH on ${chain.name} for the fee of a sale.`,
      {
        hint: `${chain.faucet ? `Get free test ETH for that address at ${chain.faucet}` : 'Send a little ETH to that address'}, or settle through --facilitator.`,
      },
    )
  const token = await tokenToSellFor(chain, () => account)
  return { facilitator: ownFacilitator(chain, account), token, settler: account.address }
}
