import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { withChain } from '../../chain/chain'
import { isDeployed } from '../../chain/deploy'
import { LOCAL, type NetworkFlags } from '../../chain/network-choice'
import { ACCESS_SOURCE, TEAM_SOURCES } from '../../chain/sources'
import { type SourceVerified, type VerifySourceOptions, verifySource } from '../../chain/verify-source'
import { KnosError } from '../../errors'
import { networkHere } from '../../sharing/network-here'
import { type Whereabouts, whereabouts } from '../../sharing/on-chain'

export type VerifyContractParameters = NetworkFlags &
  Pick<VerifySourceOptions, 'apiUrl'> & {
    /** Also KnosTeams and KnosTeam. */
    teams?: boolean | undefined
  }

export type VerifyContractResult = Whereabouts & SourceVerified

/** Submits the contract's source to Sourcify, or to Basescan given `ETHERSCAN_API_KEY`, and returns the verdict. */
export async function verifyContract(
  context: Context,
  parameters: VerifyContractParameters = {},
): Promise<VerifyContractResult> {
  requireOwner(context, "verify the contract's source")
  const { env } = context.machine
  const choice = networkHere(context, parameters)
  if (choice.name === LOCAL)
    throw new KnosError('cannot_verify', 'The local network has no explorer to verify source on.', {
      hint: 'Name a public one with --network.',
    })
  const verified = await withChain(context.machine, choice, async (chain) => {
    const sources = [ACCESS_SOURCE, ...(parameters.teams ? TEAM_SOURCES : [])]
    for (const { address } of sources)
      if (!(await isDeployed(chain, address)).value)
        throw new KnosError('not_deployed', `The contract is not on ${chain.name} yet.`, {
          hint: `Run \`knos network deploy${parameters.teams ? ' --teams' : ''}\` first.`,
        })
    const options = {
      apiUrl: parameters.apiUrl,
      apiKey: env.ETHERSCAN_API_KEY || env.BASESCAN_API_KEY || undefined,
    }
    const verdict = await verifySource(chain, options)
    for (const source of sources.slice(1))
      if (!(await verifySource(chain, { ...options, source })).alreadyVerified)
        verdict.alreadyVerified = false
    return verdict
  })
  return { ...whereabouts(choice.name), ...verified }
}
