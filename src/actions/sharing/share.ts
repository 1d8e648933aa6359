import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import type { NetworkFlags } from '../../chain/network-choice'
import { roleFor } from '../../chain/read-grants'
import { KnosError } from '../../errors'
import { adoptRepo } from '../../project/identity'
import { joinLine } from '../../remote/join-line'
import { expiryOf } from '../../sharing/expiry'
import { grantFolders } from '../../sharing/grant-folders'
import { keptNetwork, networkFor } from '../../sharing/kept-network'
import { type Sent, sentOn, type Whereabouts, whereabouts } from '../../sharing/on-chain'
import { signerOf } from '../../sharing/own-wallet'
import { nicknamed, readersOf, resolvePeople } from '../../sharing/people'
import { checkoutToRead } from '../../sources/refresh'
import { listShares, type Share } from '../../store/access/shares'
import { oneLine } from '../../text/phrases'
import { DAY, readDuration, SECOND } from '../../text/time'
import { type PreviewShareParameters, previewShare, type SharePreview } from './preview-share'

export type ShareParameters = PreviewShareParameters &
  NetworkFlags & {
    /** An address, a Basename or ENS name, or a name already used in a share. */
    reader: string
    /** A nickname for the reader, to use from then on. */
    name?: string | undefined
    /** How long the grant lasts, such as "7d". Without it the grant does not expire. */
    duration?: string | undefined
    /** Also write the folders' names on the chain. */
    public?: boolean | undefined
    /** Told what is under way, for a spinner. */
    onStep?: (step: string) => void
  }

export type FolderOnChain = { path: string; folderId: string; role: string }

export type ShareResult = Whereabouts &
  Sent &
  Pick<SharePreview, 'visible' | 'hidden'> & {
    owner: string
    reader: string
    readerName: string | null
    folders: FolderOnChain[]
    expiresAt: string | null
    /** The transaction that deployed the contract, if this share had to. */
    deployment: string | null
    /** The command for the teammate to run. */
    join: string
  }

const LONGEST_MS = 100 * 365 * DAY

/** Grants folders to a reader in one transaction, and returns once the chain is known to hold it. */
export async function share(context: Context, parameters: ShareParameters): Promise<ShareResult> {
  requireOwner(context, 'share')
  const { machine } = context
  const duration = parameters.duration === undefined ? undefined : toDuration(parameters.duration)
  const checkout = await checkoutToRead(context)
  const network = networkFor(machine, checkout, parameters)
  const kept = keptNetwork(checkout)?.name ?? network.name
  if (kept !== network.name)
    throw new KnosError('other_network', `This repo shares on ${kept}, not ${network.name}.`, {
      hint: `Run \`knos network use ${network.name}\` to switch, or leave out --network.`,
    })

  // A name that nobody holds a share under any more is looked up afresh, unless it is a nickname.
  const known = readersOf(
    listShares(checkout.access)
      .filter(({ state, readerName }) => state === 'active' || !readerName?.includes('.'))
      .sort((a, b) => b.sharedAt - a.sharedAt),
  )
  const [person] = await resolvePeople(machine, parameters.reader, { known, network })
  const reader = nicknamed(person, parameters.name, known)
  const { grants, visible, hidden } = await previewShare(context, parameters)

  const { shares, deployment, ...landed } = await grantFolders(checkout, {
    network,
    reader,
    project: await adoptRepo(checkout),
    grants,
    duration,
    publish: parameters.public ?? false,
    unlock: () => signerOf(context),
    progress: parameters.onStep ?? (() => {}),
  })
  const { owner, expiresAt } = shares[0] as Share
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
    expiresAt: expiryOf(expiresAt),
    visible,
    hidden,
    deployment,
    join: joinLine(machine, owner),
  }
}

function toDuration(typed: string): number {
  const duration = readDuration(typed) ?? 0
  if (duration >= SECOND && duration <= LONGEST_MS) return duration
  throw new KnosError('bad_duration', `"${oneLine(typed, 30)}" is not a time from a second to 100 years.`, {
    hint: 'Write it as 90m, 12h, 7d or 1y.',
  })
}
