import type { Hex, LocalAccount } from 'viem'
import { senderOf } from '../chain/attempt'
import { type Chain, withChain } from '../chain/chain'
import { deploy, isDeployed, requireFreeDeployment } from '../chain/deploy'
import type { NetworkChoice } from '../chain/network-choice'
import { openAttempts } from '../chain/outbox'
import { readGrants } from '../chain/read-grants'
import { withWalletTurn } from '../chain/wallet-turn'
import { type GrantChange, type Landed, MAX_CHANGES, writeGrants } from '../chain/write-grants'
import { KnosError } from '../errors'
import type { Checkout } from '../project/project'
import {
  activateShare,
  dropPendingShare,
  findFolder,
  listShares,
  noteRevocation,
  proposeShare,
  type Share,
} from '../store/access/shares'
import { newFolderSecret } from './folder-id'
import { keepNetwork, keptNetwork } from './kept-network'
import type { Person } from './known-people'
import { grantOf, reconcile } from './reconcile'
import { revokeHere } from './revoke-grants'
import { changesBetween, expiryFrom, type PlannedShare, type TermChange } from './terms'
import { startWatching } from './watch-folder'

export type GrantFoldersOptions = {
  network: NetworkChoice
  /** Called once the network has answered, so that a bad RPC URL makes no wallet. */
  unlock: () => LocalAccount
  reader: Person & { isTeam: boolean }
  /** The id of the project that is shared. */
  project: string
  /** Called in the wallet's turn, when the reader's present terms are settled and no other command can alter them. */
  plan: () => Promise<PlannedShare[]>
  publish: boolean
  progress: (step: string) => void
}

/** `transaction` is null if the chain already held these terms; `deployment`, unless this share deployed. */
export type Granted = Landed & { shares: Share[]; changes: TermChange[]; deployment: Hex | null }

/** Grants folders on the chain in one transaction, and puts them in force here once it holds them. */
export function grantFolders(repo: Checkout, options: GrantFoldersOptions): Promise<Granted> {
  return withChain(repo.machine, options.network, async (chain) => {
    const { value: deployed } = await isDeployed(chain)
    if (!deployed) await requireFreeDeployment(chain)
    const account = options.unlock()
    return withWalletTurn(chain, account, async () => {
      if (!deployed) options.progress('Deploying the contract')
      const deployment = deployed ? null : (await deploy(chain, account)).transaction
      return { ...(await grantInTurn(repo, chain, account, options)), deployment }
    })
  })
}

async function grantInTurn(
  repo: Checkout,
  chain: Chain,
  account: LocalAccount,
  options: GrantFoldersOptions,
): Promise<Omit<Granted, 'deployment'>> {
  const { access, machine } = repo
  const { reader, project } = options
  const mine = { network: chain.name, owner: account.address }
  const earlier = listShares(access, mine).filter(
    (share) => share.reader === reader.address || share.state === 'pending' || share.state === 'revoking',
  )
  const readers = new Set([reader.address, ...earlier.map((share) => share.reader)])
  const { head, grants } = await readGrants(chain, mine.owner, [...readers])
  reconcile(access, { shares: earlier, grants, final: true })

  const plans = await options.plan()
  const standing = listShares(access, mine)
  const sharedAt = Math.round(machine.now())
  const shares = plans.map((plan): Share => {
    const { grant, published } = plan
    return {
      ...mine,
      reader: reader.address,
      readerName: reader.name,
      isTeam: reader.isTeam,
      ...grant,
      ...(findFolder(access, grant.folder) ?? newFolderSecret(grant.folder)),
      ...expiryFrom(plan, sharedAt, head.timestamp),
      project,
      published,
      sharedAt,
      state: 'pending',
    }
  })
  const changes = shares.flatMap((share): GrantChange[] => {
    const { reader, folderId, folder, expiresAt } = share
    const stands =
      grantOf(grants, share)?.expiresAt === expiresAt &&
      (!options.publish || grantOf(standing, share)?.published)
    return stands
      ? []
      : [{ kind: 'share', reader, folderId, expiresAt, publicName: options.publish ? folder : undefined }]
  })
  // The grant of a moved folder's old name, and any that a failed `unshare` left, go in the same transaction.
  const movedFrom = plans.flatMap(({ moved }) => moved?.folder ?? [])
  const leftovers = standing
    .filter(
      (share) =>
        (share.state === 'revoking' ||
          (share.reader === reader.address && movedFrom.includes(share.folder))) &&
        !shares.some(({ reader, folder }) => reader === share.reader && folder === share.folder),
    )
    .slice(0, MAX_CHANGES - changes.length)
  changes.push(...leftovers.map(({ reader, folderId }) => ({ kind: 'unshare' as const, reader, folderId })))

  await startWatching(repo, shares, sharedAt)
  const isFirst = !keptNetwork(repo)
  if (isFirst) keepNetwork(repo, options.network)
  access.write(() => {
    for (const share of shares) proposeShare(access, share, share)
  })
  let landed: Landed = { transaction: null, blockNumber: head.blockNumber }
  try {
    if (changes.length > 0) {
      options.progress(`Sending to ${chain.name}`)
      landed = await writeGrants(chain, account, changes)
    }
  } catch (error) {
    // What may still be mined stays pending, for the next command to settle.
    if (openAttempts(chain.outbox, senderOf(chain, mine.owner)).length > 0) throw error
    for (const share of shares) dropPendingShare(access, share)
    if (isFirst) keepNetwork(repo, null)
    throw error
  }

  const inForce = access.write(() => {
    for (const share of shares) activateShare(access, share, landed.transaction ?? undefined)
    revokeHere(repo, { readers: [reader.address], folders: movedFrom })
    for (const share of leftovers) noteRevocation(access, share, 'revoked')
    return listShares(access, { ...mine, reader: reader.address }).filter(({ state }) => state === 'active')
  })
  const withdrawn = shares.find(({ folder }) => !inForce.some((share) => share.folder === folder))
  if (!withdrawn)
    return {
      ...landed,
      shares,
      changes: shares.flatMap((share, at) => changesBetween(plans[at]?.before, share)),
    }
  throw new KnosError(
    'unshared_meanwhile',
    `${withdrawn.folder} was unshared while this command was sending.`,
    { hint: 'Run `knos grants` to see what stands, and share it again if you meant to.' },
  )
}
