import { deployContract } from '../../actions/network/deploy-contract'
import type { NetworkFlags } from '../../chain/network-choice'
import { type Body, outcome } from '../command'
import { indent, lines } from '../render/layout'
import { facts } from '../render/sharing'

export const body: Body<NetworkFlags> = async ({ context, options }) =>
  outcome(await deployContract(context, options), ({ contract, network, transaction, explorerUrl }, style) =>
    lines(
      `KnosAccess ${transaction ? 'is now' : 'was already'} at ${contract} on ${network}.`,
      indent(
        facts(
          [
            ['transaction', transaction],
            ['explorer', explorerUrl],
          ],
          style,
        ),
      ),
      explorerUrl ? 'Run `knos network verify`, so that the explorer shows its read tab.' : '',
    ),
  )
