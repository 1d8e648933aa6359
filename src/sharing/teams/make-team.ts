import type { Hex } from 'viem'
import { privateKeyToAccount } from 'viem/accounts'
import type { Context } from '../../access/context'
import { address as access, bytecode as accessCode } from '../../chain/artifacts/knos-access'
import { address as factory, bytecode as factoryCode } from '../../chain/artifacts/knos-teams'
import { withChain } from '../../chain/chain'
import { deploy, isDeployed, requireFreeDeployment } from '../../chain/deploy'
import type { NetworkChoice } from '../../chain/network-choice'
import { sendOrThrow } from '../../chain/send'
import { findSite, foundingCall } from '../../chain/teams/found-team'
import { readRoster } from '../../chain/teams/read-roster'
import { findWallet } from '../../chain/wallet/wallet'
import { withWalletTurn } from '../../chain/wallet-turn'
import type { Landed } from '../../chain/write-grants'
import { KnosError } from '../../errors'
import { fold } from '../known-people'
import { ownKey } from '../own-wallet'
import { teamCalled } from './choose-team'
import { namedPeople, requireFreeName } from './names'
import { namesOn } from './refresh-roster'
import { isSameTeam, listTeams, saveTeam, type Team } from './team-records'

export type MakeTeamOptions = {
  name: string
  founderName: string
  network: NetworkChoice
  progress: (step: string) => void
}

/** `transaction` is null if the team was there already. `deployments` are those that it had to make first. */
export type MadeTeam = Landed & { team: Team; deployments: Hex[] }

const CONTRACTS = [
  { address: access, bytecode: accessCode },
  { address: factory, bytecode: factoryCode },
] as const

/** Makes this wallet's team of a name, or finds it if it is on the chain already, and records it here. */
export async function makeTeam(context: Context, options: MakeTeamOptions): Promise<MadeTeam> {
  const { machine } = context
  const { name, founderName, network, progress } = options
  const people = await namedPeople(machine)
  // A team that this wallet made is no rival to itself: running the command again finds it.
  const known = teamCalled(machine, name)
  const isOwn =
    known?.founder && known.founder === findWallet(machine)?.address && known.network.name === network.name
  if (!isOwn) requireFreeName(name, { people, teams: listTeams(machine) })

  return withChain(machine, network, async (chain) => {
    const missing: Hex[] = []
    for (const { address, bytecode } of CONTRACTS)
      if (!(await isDeployed(chain, address)).value) missing.push(bytecode)
    if (missing.length > 0) await requireFreeDeployment(chain, '--teams')
    const walletKey = ownKey(context)
    const account = privateKeyToAccount(walletKey)

    return withWalletTurn(chain, account, async () => {
      const deployments: Hex[] = []
      for (const bytecode of missing) {
        progress('Deploying the contracts')
        const { transaction } = await deploy(chain, account, bytecode)
        if (transaction) deployments.push(transaction)
      }
      const site = await findSite(chain, walletKey, fold(name))
      const { address, secret } = site
      if (known && known.address !== address)
        throw new KnosError(
          'name_taken',
          `${known.name} still means a team that this wallet is no longer in.`,
          {
            hint: `Run \`knos leave ${known.name}\` first, or choose another name.`,
          },
        )
      if (!site.exists) progress(`Sending to ${chain.name}`)
      const call = foundingCall(site, { team: name, founder: founderName })
      const landed = site.exists ? undefined : await sendOrThrow(chain, account, call)

      const roster = await readRoster(chain, site)
      const team = saveTeam(machine, (teams) => {
        const stored = teams.find((each) => isSameTeam(each, { address, network }))
        const members = namesOn(roster, stored?.members)
        return {
          name,
          givenName: name,
          ...stored,
          address,
          network,
          secret,
          members,
          founder: account.address,
        }
      })
      return { team, deployments, transaction: null, blockNumber: roster.head.blockNumber, ...landed }
    })
  })
}
