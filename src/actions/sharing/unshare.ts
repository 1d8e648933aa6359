import type { Admitted } from '../../access/admit'
import { checkoutOf, requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { pathOf } from '../../access/typed-path'
import type { NetworkFlags } from '../../chain/network-choice'
import { roleFor } from '../../chain/read-grants'
import { findWallet, unlockWallet } from '../../chain/wallet/wallet'
import { KnosError, toKnosError } from '../../errors'
import { withEveryProject } from '../../project/every-project'
import { findRepo } from '../../repo/find-repo'
import { isWithin } from '../../repo/paths'
import { keptNetwork, type ProjectAccess } from '../../sharing/kept-network'
import { listPeers } from '../../sharing/machine-database'
import { type Sent, sentOn, type Whereabouts, whereabouts } from '../../sharing/on-chain'
import { readersByName, resolvePeople } from '../../sharing/people'
import { grantOf } from '../../sharing/reconcile'
import { repoNetwork } from '../../sharing/repo-here'
import {
  type Revoked,
  type RevokeOnChainOptions,
  revokeHere,
  revokeOnChain,
  type Target,
} from '../../sharing/revoke-grants'
import { everyTeam } from '../../sharing/teams/team-records'
import { isInForce, listShares, type Share } from '../../store/access/shares'
import { sendSlices } from '../../team/sync-teams'
import { tellHub } from '../../team/tell-hub'

export type UnshareParameters = NetworkFlags & {
  /** Without any, every folder of this repo that the reader has. */
  folders?: readonly string[] | undefined
  /** An address, or the name that a share stored. */
  reader?: string | undefined
  /** Every grant that the chain lists for this wallet, in any repo: the reader's, or else everyone's. */
  all?: boolean | undefined
  /** Told what is under way, for a spinner. */
  onStep?: (step: string) => void
}

export type UnshareResult = Whereabouts &
  Sent & {
    owner: string
    reader: string | null
    readerName: string | null
    /** The path is null for a grant that only the chain remembered. */
    folders: {
      path: string | null
      folderId: string
      role: string
      reader: string
      readerName?: string
    }[]
    /** More than one only when a single transaction could not hold them all. */
    transactions: string[]
    /** Folders that the reader can still read, through a grant of a parent folder. */
    stillCovered: { path: string; by: string }[]
    /** Subfolders that the reader can still read, through grants of their own. */
    stillShared: string[]
    /** Whether this machine has joined the reader, so that its own questions still go to them. */
    stillJoined: boolean
    /** Shares that have ended here, and that another network or wallet may still show. */
    leftOnChain: { path: string; network: string; owner: string }[]
  }

/** Stops reads at once, then revokes on the chain, and returns once the chain is known to agree. */
export async function unshare(context: Context, parameters: UnshareParameters): Promise<UnshareResult> {
  requireOwner(context, 'unshare')
  const { folders = [], reader, all } = parameters
  if (all ? folders.length > 0 : reader === undefined)
    throw new KnosError('usage', all ? '--all takes no folder.' : 'Nobody was named.', {
      hint: 'Run `knos unshare <folder> --with <who>`, or `knos unshare --all`.',
    })
  if (all) return withEveryProject(context.machine, (repos) => unshareFrom(context, repos, parameters))
  return unshareFrom(context, [checkoutOf(context)], parameters)
}

async function unshareFrom(
  context: Admitted<'owner'>,
  repos: ProjectAccess[],
  parameters: UnshareParameters,
): Promise<UnshareResult> {
  const { machine, cwd } = context
  const { all = false, onStep: progress = () => {} } = parameters
  const network = repoNetwork(context, parameters)
  const recorded = (): Share[] => repos.flatMap(({ access }) => listShares(access))
  const people =
    parameters.reader === undefined
      ? undefined
      : await resolvePeople(machine, parameters.reader, {
          known: readersByName(recorded()),
          network,
        })
  const folders = parameters.folders?.length
    ? parameters.folders.map((typed) => pathOf(context, findRepo(machine, cwd), typed))
    : undefined
  const target: Target = { readers: people?.map(({ address }) => address), folders }

  const wasOpen = recorded().filter(({ state }) => state !== 'revoked')
  const ended = repos.flatMap((repo) => revokeHere(repo, target))
  const stillCovered = (): UnshareResult['stillCovered'] => repos.flatMap((repo) => coveredIn(repo, target))
  const unknown = folders?.find((path) => !ended.some(({ folder }) => folder === path))
  if (!all && ended.length === 0) throw neverShared(unknown, stillCovered())

  const revoked = await send(context, ended, { network, repos, target, progress, unrecorded: all })
  await tellHubs(context, [...ended, ...revoked.grants], revoked.blockNumber)
  if (unknown !== undefined && !stillCovered().some(({ path }) => path === unknown))
    throw neverShared(unknown, [], true)

  const stillShared = repos.flatMap((repo) => keptInside(repo, target))
  for (const folder of stillShared)
    context.onNotice(`They can still read ${folder}, which has a grant of its own.`)

  const { owner } = revoked
  // Named folders are reported though the chain had already let them go, so that a second run reads the same.
  const reported = ended.filter(
    (share) =>
      share.owner === owner && share.network === network.name && (folders || grantOf(wasOpen, share)),
  )
  const grants = [...reported, ...revoked.grants.filter((grant) => !grantOf(reported, grant))]
  const nameOf = (reader: string): { readerName?: string } => {
    const readerName = recorded().find((share) => share.reader === reader)?.readerName
    return readerName ? { readerName } : {}
  }
  return {
    ...whereabouts(network.name),
    owner,
    reader: people?.[0].address ?? null,
    readerName: people?.[0].name ?? null,
    ...sentOn(network.name, revoked),
    folders: grants.map(({ folderId, reader }) => ({
      path: recorded().find((share) => share.folderId === folderId)?.folder ?? null,
      folderId,
      role: roleFor(owner, folderId),
      reader,
      ...nameOf(reader),
    })),
    transactions: revoked.transactions,
    stillCovered: stillCovered(),
    stillShared,
    stillJoined: listPeers(machine).some((peer) => peer.owner === people?.[0].address),
    leftOnChain: recorded()
      .filter((share) => share.state === 'revoking' && grantOf(ended, share))
      .map(({ folder, network, owner }) => ({ path: folder, network, owner })),
  }
}

/** The chain has ended the grants already. A hub that is told stops at once even if its node is behind, and erases them. */
async function tellHubs(
  context: Admitted<'owner'>,
  grants: readonly Pick<Share, 'reader' | 'folderId'>[],
  block: number,
): Promise<void> {
  for (const team of everyTeam(context.machine)) {
    const folderIds = grants.filter(({ reader }) => reader === team.address).map(({ folderId }) => folderId)
    if (folderIds.length > 0 && (await tellHub(context, team, { block, folderIds: [...new Set(folderIds)] })))
      await sendSlices(context, { team })
  }
}

/** Any failure from here on must also say that reads have stopped all the same. */
async function send(
  { machine }: Context,
  ended: Share[],
  options: Omit<RevokeOnChainOptions, 'account'>,
): Promise<Revoked & { owner: `0x${string}` }> {
  try {
    if (!findWallet(machine))
      throw new KnosError('no_wallet', 'There is no wallet here to revoke with.', {
        hint: 'Import the key that made the grants with `knos wallet import`, or set KNOS_PRIVATE_KEY.',
      })
    const account = unlockWallet(machine)
    return { ...(await revokeOnChain(machine, { ...options, account })), owner: account.address }
  } catch (thrown) {
    const { code, message, hint, cause } = toKnosError(thrown)
    if (ended.length === 0) throw thrown
    throw new KnosError(code, `${message} Reads have stopped here, but the chain may still show the grant.`, {
      hint,
      cause,
    })
  }
}

function standingIn(repo: ProjectAccess, readers: Target['readers']): Share[] {
  return listShares(repo.access, { network: keptNetwork(repo)?.name }).filter(
    (share) => readers?.includes(share.reader) && isInForce(share, repo.machine.now()),
  )
}

function keptInside(repo: ProjectAccess, { readers, folders = [] }: Target): string[] {
  return standingIn(repo, readers)
    .map(({ folder }) => folder)
    .filter((folder) => folders.some((path) => isWithin(folder, path)))
}

function coveredIn(repo: ProjectAccess, { readers, folders = [] }: Target): UnshareResult['stillCovered'] {
  const standing = standingIn(repo, readers)
  return folders.flatMap((path) =>
    standing.filter(({ folder }) => isWithin(path, folder)).map(({ folder }) => ({ path, by: folder })),
  )
}

function neverShared(
  path: string | undefined,
  [covered]: UnshareResult['stillCovered'],
  othersEnded = false,
): KnosError {
  if (covered)
    return new KnosError(
      'still_covered',
      `${covered.path} has no grant of its own: the grant of ${covered.by} covers it.`,
      { hint: `Unshare ${covered.by}, or hide the folder with \`knos private ${covered.path}\`.` },
    )
  const message = `This repo has no record of sharing ${path ?? 'anything'} with them.${othersEnded ? ' The other folders were unshared.' : ''}`
  return new KnosError('not_shared', message, {
    hint: 'Run `knos grants` to see what the chain holds. `knos unshare --all` needs no record.',
  })
}
