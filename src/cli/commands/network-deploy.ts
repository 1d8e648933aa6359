import type { DeployContractParameters } from '../../actions/network/deploy-contract'
import { deployContract } from '../../actions/network/deploy-contract'
import { type Body, outcome } from '../command'
import { indent, lines } from '../render/layout'
import { facts } from '../render/sharing'

export const body: Body<DeployContractParameters> = async ({ context, options }) =>
  outcome(
    await deployContract(context, options),
    ({ contract, network, transaction, explorerUrl, teams }, style) =>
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
        teams ? `KnosTeams ${teams.transaction ? 'is now' : 'was already'} at ${teams.address}.` : '',
        explorerUrl
          ? `Run \`knos network verify${teams ? ' --teams' : ''}\`, so that the explorer shows its read tab.`
          : '',
      ),
  )
