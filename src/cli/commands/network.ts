import { network } from '../../actions/network/network'
import type { NetworkFlags } from '../../chain/network-choice'
import { type Body, outcome } from '../command'
import { facts } from '../render/sharing'

export const body: Body<NetworkFlags> = async ({ context, options }) =>
  outcome(await network(context, options), (data, style) =>
    facts(
      [
        ['network', `${style.bold(data.network)} (chain ${data.chainId}), block ${data.blockNumber}`],
        ['rpc', data.rpc.join(', ')],
        ['contract', `${data.contract}${data.deployed ? '' : ', not deployed yet'}`],
        ['explorer', data.deployed && data.contractUrl],
      ],
      style,
    ),
  )
