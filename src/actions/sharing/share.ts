import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { NetworkFlags } from '../../chain/network-choice'
import { roleFor } from '../../chain/read-grants'
import type { Member } from '../../chain/teams/read-roster'
import { KnosError } from '../../errors'
import { adoptRepo } from '../../project/identity'
import type { Checkout } from '../../project/project'
import { joinLine } from '../../remote/join-line'
import { chooseReader, warningIfMyself } from '../../sharing/choose-reader'
import { expiryOf } from '../../sharing/expiry'
import { type Exposure, exposureOf } from '../../sharing/exposure'
import { grantFolders } from '../../sharing/grant-folders'
import { keptNetwork } from '../../sharing/kept-network'
import { type Sent, sentOn, type Whereabouts, whereabouts } from '../../sharing/on-chain'
import { signerOf } from '../../sharing/own-wallet'
import { planShares, type ShareRequest } from '../../sharing/plan-shares'
import { shownState, suspensionIn } from '../../sharing/suspension'
import { networkToShareOn } from '../../sharing/teams/network-to-share-on'
import { noteMembersSeen } from '../../sharing/teams/newcomers'
import { requireWriter } from '../../sharing/teams/require-writer'
import type { Team } from '../../sharing/teams/team-records'
import type { PlannedShare, TermChange } from '../../sharing/terms'
import { checkoutToRead } from '../../sources/refresh'
import { listShares, type Share } from '../../store/access/shares'
import { refreshGiven } from '../../team/refresh-given'
import type { Counts } from '../../team/send-batches'
import { sendSlice } from '../../team/send-slice'
import { undeliveredError } from '../../team/sync-teams'

export type ShareParameters = ShareRequest &
  NetworkFlags & {
    /** An address, a Basename or ENS name, a team, or a name already used in a share. */
    reader: string
    /** Told what is under way, for a spinner. */
    onStep?: (step: string) => void
  }

export type FolderOnChain = { path: string; folderId: string; role: string }

export type ShareResult = Whereabouts &
  Sent &
  Pick<Exposure, 'visible' | 'hidden'> & {
    owner: string
    reader: string
    readerName: string | null
    folders: FolderOnChain[]
    /** By folder. They differ only if some kept the expiry that they had. */
    expiries: Record<string, string | null>
    /** The latest of those. */
    expiresAt: string | null
    /** The terms that differ from those that the reader had. */
    changes: TermChange[]
    /** The transaction that deployed the contract, if this share had to. */
    deployment: string | null
    /** The command for the teammate to run. For a team, the one by which an admin adds a member. */
    join: string
    /** For a team: what went to its hub, or null if that has to wait for `sync`. */
    synced?: Counts | null
    /** For a team: who is in it now. */
    members?: Pick<Member, 'address' | 'name' | 'role'>[]
  }

/** Grants folders to a reader in one transaction, and returns once the chain is known to hold it. */
export async function share(context: Context, parameters: ShareParameters): Promise<ShareResult> {
  requireOwner(context, 'share')
  const { machine } = context
  const checkout = await checkoutToRead(context)
  const network = networkToShareOn(checkout, parameters)
  const kept = keptNetwork(checkout)?.name ?? network.name
  if (kept !== network.name)
    throw new KnosError('other_network', `This repo shares on ${kept}, not ${network.name}.`, {
      hint: `Run \`knos network use ${network.name}\` to switch, or leave out --network.`,
    })

  const { team, ...reader } = await chooseReader(checkout, parameters, network)
  const warning = warningIfMyself(machine, reader.address)
  if (warning) context.onNotice(warning)
  const roster = team && (await requireWriter(machine, team, network))
  const plan = (): Promise<PlannedShare[]> => planShares(context, checkout, parameters, reader.address)
  // Bad terms are refused, and the long read is done, before any wallet is made or the chain is asked.
  await exposureOf(
    context,
    checkout,
    (await plan()).map(({ grant }) => grant),
  )
  const suspension = await suspensionIn(checkout)
  const suspended = listShares(checkout.access, { reader: reader.address }).filter(
    (share) => shownState(share, suspension) === 'suspended',
  )

  const { shares, changes, deployment, ...landed } = await grantFolders(checkout, {
    network,
    reader: { ...reader, isTeam: team !== undefined },
    project: await adoptRepo(checkout),
    plan,
    publish: parameters.public ?? false,
    unlock: () => signerOf(context),
    progress: parameters.onStep ?? (() => {}),
  })
  const { visible, hidden } = await exposureOf(context, checkout, shares)
  for (const { folder: path } of shares.filter((share) =>
    suspended.some(({ folder }) => folder === share.folder),
  ))
    changes.push({ path, term: 'state', from: 'suspended', to: 'active, for what is there now' })
  const { owner } = shares[0] as Share
  if (team && roster) noteMembersSeen(checkout, team, roster)
  const synced = team && (await syncShare(context, checkout, team))
  return {
    ...whereabouts(network.name),
    owner,
    reader: reader.address,
    readerName: reader.name,
    ...sentOn(network.name, landed),
    folders: shares.map(({ folder, folderId }) => ({
      path: folder,
      folderId,
      role: roleFor(owner, folderId),
    })),
    expiries: Object.fromEntries(shares.map(({ folder, expiresAt }) => [folder, expiryOf(expiresAt)])),
    expiresAt: expiryOf(Math.max(...shares.map(({ expiresAt }) => expiresAt ?? Infinity))),
    changes,
    visible,
    hidden,
    deployment,
    join: team ? `knos team invite <name> --team ${team.name}` : joinLine(machine, owner),
    ...(team && { synced }),
    ...(roster && { members: roster.members.map(({ address, name, role }) => ({ address, name, role })) }),
  }
}

async function syncShare(context: Context, checkout: Checkout, team: Team): Promise<Counts | null> {
  const report = {
    ...(await sendSlice(context, checkout, team, { thorough: true })),
    team: team.name,
    repo: checkout.repo.name,
  }
  // Narrower terms are not on the chain, so only the hub can act on them.
  if (report.undelivered) throw undeliveredError(report)
  if (report.error)
    context.onNotice(
      `It is shared, and will be sent at the next \`knos sync\`. ${report.error.message} ${report.error.hint}`,
    )
  else await refreshGiven(context.machine, team).catch(() => {})
  return report.error ? null : { sent: report.sent, removed: report.removed }
}
