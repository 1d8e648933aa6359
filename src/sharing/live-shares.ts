import type { Address } from 'viem'
import type { Chain } from '../chain/chain'
import { withChain } from '../chain/chain'
import type { Head } from '../chain/fresh'
import { readGrants } from '../chain/read-grants'
import { checkRead } from '../chain/teams/check-read'
import type { Checkout } from '../project/project'
import type { Share } from '../store/access/shares'
import { isInForce, listShares } from '../store/access/shares'
import type { ProjectAccess } from './kept-network'
import { keptNetwork, networkFor } from './kept-network'
import type { GrantKey } from './reconcile'
import { grantOf, reconcile } from './reconcile'
import { suspensionIn } from './suspension'
import { findDocument } from './teams/documents'
import { everyTeam } from './teams/team-records'

export type Whose = {
  reader: Address
  /** Only this wallet's shares. */
  owner?: Address
  /** Also what is granted to the reader's teams. Never over the network: that is for a team's hub. */
  throughTeams?: boolean
}

/** What somebody may read of one project, as of one look at the chain. */
export type LiveShares = {
  shares: Share[]
  /** The private rules of each team whose shares are among them. */
  teamRules: string[]
  /** Null if nothing here was worth asking the chain about. */
  blockNumber: number | null
  /** Returns whether each share is still in force here on the same terms. It asks no network. */
  stillStand(): boolean
}

/** What one `eth_call` says: which of the shares that it was asked about are live. */
type Said = { head: Head; live: readonly GrantKey[]; rules?: string | undefined }

/**
 * Answers "what may this reader read now?": the shares, their own or their teams', that are both in force on
 * this machine and live on the chain. Nothing is cached. Throws if the chain cannot be asked.
 */
export async function liveShares(checkout: Checkout, whose: Whose): Promise<LiveShares> {
  const { machine } = checkout
  const { reader } = whose
  const open = sharesHere(checkout, whose).filter(({ state }) => state === 'active' || state === 'pending')
  if (open.length === 0) return { shares: [], teamRules: [], blockNumber: null, stillStand: () => true }
  const own = open.filter((share) => share.reader === reader)
  const teams = open.filter((share) => share.reader !== reader)
  const said = await withChain(machine, networkFor(machine, checkout), (chain) =>
    Promise.all([
      // There is more than one owner only if the wallet was replaced.
      ...groupsOf(own, 'owner').map(([owner, shares]) =>
        askDirectly(chain, checkout, { owner, reader }, shares),
      ),
      ...groupsOf(teams, 'reader').map(([team, shares]) => askAsMember(chain, { team, reader }, shares)),
    ]),
  )
  const live = said.flatMap((each) => each.live)
  const suspension = await suspensionIn(checkout)
  const inForce = (): Share[] =>
    sharesHere(checkout, whose).filter((share) => isInForce(share, machine.now()))
  const shares = inForce().filter((share) => grantOf(live, share) && !suspension(share))
  return {
    shares,
    teamRules: said.flatMap(({ live, rules }) => (rules && live.length > 0 ? [rules] : [])),
    blockNumber: Math.min(...said.map(({ head }) => head.blockNumber)),
    stillStand(): boolean {
      const standing = new Set(inForce().map((share) => JSON.stringify(share)))
      return shares.every((share) => standing.has(JSON.stringify(share)))
    },
  }
}

async function askDirectly(
  chain: Chain,
  { access }: ProjectAccess,
  { owner, reader }: { owner: Address; reader: Address },
  shares: readonly Share[],
): Promise<Said> {
  const { head, grants } = await readGrants(chain, owner, [reader])
  reconcile(access, { shares, grants, final: false })
  return { head, live: grants.filter(({ live }) => live) }
}

async function askAsMember(
  chain: Chain,
  who: { team: Address; reader: Address },
  folders: readonly Share[],
): Promise<Said> {
  const { head, member, settings, live } = await checkRead(chain, { ...who, folders })
  const team = everyTeam(chain.machine).find(({ address }) => address === who.team)
  const rules = settings.rules ? team && findDocument(chain.machine, team, settings.rules)?.text : ''
  // The chain has only hashes: of a member's folder limit, which is not known here, and of the team's rules, which may not be.
  const mayRead = member?.only === null && rules !== undefined
  return { head, live: mayRead ? live : [], rules }
}

function sharesHere(project: ProjectAccess, { reader, owner, throughTeams }: Whose): Share[] {
  const network = keptNetwork(project)?.name
  const shares = network
    ? listShares(project.access, { network, owner, ...(!throughTeams && { reader }) })
    : []
  return shares.filter((share) => share.reader === reader || share.isTeam)
}

function groupsOf(shares: readonly Share[], key: 'owner' | 'reader'): [Address, Share[]][] {
  const values = new Set(shares.map((share) => share[key]))
  return [...values].map((value) => [value, shares.filter((share) => share[key] === value)])
}
