import { type VerifyContractParameters, verifyContract } from '../../actions/network/verify-contract'
import { type Body, outcome } from '../command'
import { lines } from '../render/layout'

export const body: Body<VerifyContractParameters> = async ({ context, options, terminal }) => {
  terminal.step('Submitting the source')
  return outcome(
    await verifyContract(context, options),
    ({ contract, service, alreadyVerified, contractUrl }) =>
      lines(
        `The source of ${contract}${options.teams ? ' and of the team contracts' : ''} ${alreadyVerified ? 'was already' : 'is now'} verified on ${service === 'sourcify' ? 'Sourcify' : 'Basescan'}.`,
        contractUrl && service === 'sourcify'
          ? "For Basescan's own read tab, run this again with ETHERSCAN_API_KEY set."
          : (contractUrl ?? ''),
      ),
  )
}
