import type { LocalContext } from '../access/admit'
import { isName, parseAddress } from '../chain/address'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import type { Checkout } from '../project/project'
import { askTimeoutOf } from '../remote/ask-timeout'
import { type Giver, giverOf } from '../remote/owner-notes'
import { findPeer, nameOf } from '../remote/peers'
import { findRepo, locateRepo, type Repo } from '../repo/find-repo'
import { findKnown, fold, readersOf } from '../sharing/known-people'
import { countStranger, listPeers, type Peer } from '../sharing/machine-database'
import { membersBehind } from '../sharing/teams/as-reader'
import type { Team } from '../sharing/teams/team-records'
import { listTeams } from '../sharing/teams/team-records'
import { listShares, type Share } from '../store/access/shares'
import { grantedMemory } from './granted'
import { isMe, type NamedMemory, type Query, type ReadRoute } from './memory'
import type { RemoteOptions } from './remote'

/** Returns the memories for a local query that involves somebody else: theirs for us, or ours for them. */
export async function chooseShared(
  context: LocalContext,
  {
    onBehalfOf,
    from,
    tool,
    subject,
    narrowing = {},
  }: ReadRoute & Pick<Query, 'tool' | 'subject' | 'narrowing'>,
): Promise<NamedMemory[]> {
  const { machine } = context
  const isOurs = onBehalfOf === undefined || (await meansOwnWallet(context, onBehalfOf))
  if (from !== undefined && !isOurs)
    throw new KnosError(
      'wrong_caller',
      "A teammate can be asked only on behalf of this machine's own wallet.",
      {
        hint: 'Leave out on_behalf_of.',
      },
    )
  if (from !== undefined) {
    const [who = '', repo] = from.split('/', 2)
    const teams = teamsMeant(machine, who)
    if (teams.length > 0)
      return (await import('./with-teams')).teamMemories(context, teams, {
        repo: repo?.trim() || undefined,
        isNamed: true,
      })
    if (Object.values(narrowing).some((filter) => filter !== undefined))
      throw new KnosError(
        'bad_option',
        "A teammate's memory cannot be filtered by source, path or start date.",
        { hint: 'Leave those out, or put the path in the question.' },
      )
    return joinedMemories(machine, [findPeer(machine, who)], { repo: repo?.trim() || undefined })
  }
  if (!isOurs) return grantedMemories(context, findRepo(machine, context.cwd), onBehalfOf ?? '')

  const peers = listPeers(machine)
  if (peers.length === 0) {
    const own = await ownAddress(machine)
    return own ? grantedMemories(context, locateRepo(machine, context.cwd), own) : []
  }
  const giver = tool === 'read' ? giverOf(machine, subject) : undefined
  if (giver) return giverMemories(machine, giver)
  return joinedMemories(machine, peers, { amongOthers: peers.length > 1, timeout: askTimeoutOf(machine.env) })
}

/** An owner who was given the nickname "team" before it meant anything keeps it. */
function teamsMeant(machine: Machine, typed: string): Team[] {
  const isPeer = listPeers(machine).some(({ name }) => name !== null && fold(name) === fold(typed))
  if (isPeer) return []
  return fold(typed) === 'team' ? listTeams(machine) : findKnown(listTeams(machine), typed)
}

/** Returns the one memory that an answer came from. */
export function giverMemories(machine: Machine, { owner, repo }: Giver): Promise<NamedMemory[]> {
  return joinedMemories(machine, [findPeer(machine, owner)], { repo: repo ?? undefined })
}

async function joinedMemories(
  machine: Machine,
  peers: Peer[],
  options: RemoteOptions,
): Promise<NamedMemory[]> {
  const { remoteMemory } = await import('./remote')
  return peers.map((peer) => ({
    memory: remoteMemory(machine, peer, options),
    owner: { address: peer.owner, name: nameOf(peer) },
  }))
}

function grantedMemories(context: LocalContext, repo: Repo | undefined, typed: string): NamedMemory[] {
  const { checkout, shares } = sharesIn(context, repo)
  // Only stored names count. A look-up would let a question reach the network.
  const people = [...readersOf(shares), ...membersBehind(context.machine, shares)]
  const [known] = /^\s*0x\w+\s*$/i.test(typed) ? [] : findKnown(people, typed)
  const reader = known?.address ?? (isName(typed) ? undefined : parseAddress(typed))
  if (checkout && reader && shares.some((share) => share.reader === reader || share.isTeam))
    return [{ memory: grantedMemory(context, checkout, { reader, throughTeams: true }) }]
  countStranger(context.machine)
  return []
}

/** Newest first. */
function sharesIn(
  { projects }: LocalContext,
  repo: Repo | undefined,
): { checkout?: Checkout; shares: Share[] } {
  if (!repo || !projects.has(repo)) return { shares: [] }
  const checkout = projects.checkout(repo)
  return { checkout, shares: listShares(checkout.access).toSorted((a, b) => b.sharedAt - a.sharedAt) }
}

async function meansOwnWallet(context: LocalContext, typed: string): Promise<boolean> {
  const { machine, cwd } = context
  // A reader may have been given that word as a nickname before it meant anything.
  if (isMe(typed))
    return findKnown(readersOf(sharesIn(context, locateRepo(machine, cwd)).shares), typed).length === 0
  try {
    return parseAddress(typed) === (await ownAddress(machine))
  } catch {
    return false
  }
}

async function ownAddress(machine: Machine): Promise<string | undefined> {
  const { findWallet } = await import('../chain/wallet/wallet')
  try {
    return findWallet(machine)?.address
  } catch {
    // Checking a grant needs no key, so a damaged one is no reason to fail.
    return undefined
  }
}
