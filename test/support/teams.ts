import { generatePrivateKey, privateKeyToAccount } from 'viem/accounts'
import { bytecode } from '../../src/chain/artifacts/knos-teams'
import { withChain } from '../../src/chain/chain'
import { deploy } from '../../src/chain/deploy'
import { sendOrThrow } from '../../src/chain/send'
import { changeCall, type TeamChange } from '../../src/chain/teams/change-call'
import { findSite, foundingCall } from '../../src/chain/teams/found-team'
import { acceptCall, inviteCall, inviteFunding } from '../../src/chain/teams/invite-calls'
import { deriveInviteKey } from '../../src/chain/teams/invite-key'
import type { Role } from '../../src/chain/teams/roles'
import { seal } from '../../src/chain/teams/seal'
import { revealKey } from '../../src/chain/wallet/wallet'
import type { Machine } from '../../src/machine'
import { networkFor } from '../../src/sharing/kept-network'
import { refreshRoster } from '../../src/sharing/teams/refresh-roster'
import { listTeams, saveTeam, type Team } from '../../src/sharing/teams/team-records'

type Hex = `0x${string}`
/** A writer with a new wallet and no expiry, unless it says otherwise. `duration` is in seconds. */
type Terms = { role?: Role; duration?: number; only?: Hex; key?: Hex }

/**
 * Makes a team on a machine's network, with its wallet as the admin "lead", and admits some members on that
 * same chain. Only the admin's machine has a record of it, until `recordOn` gives one to another.
 */
export async function scratchTeam<Name extends string>(
  machine: Machine,
  terms: Record<Name, Terms>,
  name = 'acme',
) {
  const network = networkFor(machine, undefined)
  const walletKey = revealKey(machine)
  const admin = privateKeyToAccount(walletKey)
  const members = {} as Record<Name, { key: Hex; address: Hex }>

  const team = await withChain(machine, network, async (chain) => {
    await deploy(chain, admin)
    await deploy(chain, admin, bytecode)
    const site = await findSite(chain, walletKey, name)
    const { address, secret } = site
    await sendOrThrow(chain, admin, foundingCall(site, { team: name, founder: 'lead' }))
    for (const [who, each] of Object.entries<Terms>(terms)) {
      const { role = 'writer', duration = null, only = null, key = generatePrivateKey() } = each
      const member = privateKeyToAccount(key)
      const sealedName = seal(secret, who)
      const { account } = deriveInviteKey(walletKey, address, sealedName)
      const offer = { key: account.address, sealedName, role, duration, only, replaces: null }
      await sendOrThrow(chain, admin, inviteCall(address, [offer], await inviteFunding(chain)))
      await sendOrThrow(chain, account, await acceptCall(chain, { team: address, key: offer.key, member }))
      members[who as Name] = { key, address: member.address }
    }
    const made = saveTeam(machine, () => ({ name, givenName: name, address, network, secret, members: [] }))
    await refreshRoster(chain, made)
    return listTeams(machine).find((each) => each.address === address) as Team
  })

  const change = (...changes: TeamChange[]) =>
    withChain(machine, network, (chain) => sendOrThrow(chain, admin, changeCall(team.address, changes)))
  return {
    team,
    members,
    change,
    remove: (who: Name, drop = false) => change({ kind: 'remove', address: members[who].address, drop }),
    recordOn: (other: Machine) => saveTeam(other, () => ({ ...team, network: networkFor(other, undefined) })),
  }
}
