import { wallet } from '../../actions/wallet/wallet'
import type { NetworkFlags } from '../../chain/network-choice'
import { describeProtection } from '../../sharing/own-wallet'
import { type Body, outcome } from '../command'
import { blocks } from '../render/layout'
import { facts } from '../render/sharing'

export const body: Body<NetworkFlags> = async ({ context, options }) =>
  outcome(await wallet(context, options), (data, style) =>
    blocks(
      facts(
        [
          ['address', style.bold(data.address)],
          ['balance', `${data.balance === null ? 'unknown' : `${data.balance} ETH`} on ${data.network}`],
          ['explorer', data.explorerUrl],
          ['faucet', data.balance === '0' && data.faucet && `${data.faucet} (only an owner needs funds)`],
          ['keystore', data.path],
        ],
        style,
      ),
      describeProtection(data),
    ),
  )
