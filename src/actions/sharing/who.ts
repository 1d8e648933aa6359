import { statSync } from 'node:fs'
import { join } from 'node:path'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { agentScope, ownerScope, teammateScope } from '../../access/scopes'
import { currentRules } from '../../access/sorting'
import { pathOf } from '../../access/typed-path'
import { withChain } from '../../chain/chain'
import type { Named } from '../../chain/teams/read-roster'
import { readRoster } from '../../chain/teams/read-roster'
import { grantsOf } from '../../market/offer'
import { salesStatus } from '../../market/on-sale'
import type { Checkout } from '../../project/project'
import { isWithin } from '../../repo/paths'
import { endOf } from '../../sharing/expiry'
import { networkFor } from '../../sharing/kept-network'
import { liveShares } from '../../sharing/live-shares'
import { suspensionIn } from '../../sharing/suspension'
import { teamsBehind } from '../../sharing/teams/as-reader'
import { checkoutToRead, refresh, refreshBranches } from '../../sources/refresh'
import { listShares, type Share } from '../../store/access/shares'
import { listVisible } from '../../store/memory/list-visible'
import type { Scope } from '../../store/memory/scope'
import { counted } from '../../text/phrases'

export type WhoParameters = { path: string }

export type Sight = { sees: boolean; reason: string }

export type WhoResult = {
  path: string
  /** The private rule that matches the path, if one does. */
  rule: string | null
  agents: Sight
  /** Everyone with a share on, above or below the path, as the chain has it now. A team has `members`. */
  teammates: (Sight & { reader: string; readerName: string | null; folder: string; members?: Named[] })[]
  /** Anyone who pays, for each folder on, above or below the path that a running `sell` offers. */
  buyers: (Sight & { folder: string; price: string })[]
}

/** Returns who can see a file or folder besides its owner, and by which rule or grant. */
export async function who(context: Context, parameters: WhoParameters): Promise<WhoResult> {
  requireOwner(context, 'ask who sees a path')
  const checkout = await checkoutToRead(context)
  const path = pathOf(context, checkout.repo, parameters.path)
  await refresh(context, checkout)
  const isFolder = statSync(join(checkout.repo.root, path), { throwIfNoEntry: false })?.isDirectory()
  const rule = currentRules(checkout).ruleFor(isFolder ? `${path}/` : path) ?? null

  const filesIn = (scope: Scope): number => listVisible(scope, [path]).file.size
  const [all, open] = [filesIn(ownerScope(checkout)), filesIn(agentScope(checkout))]
  const unseen = rule
    ? `the private rule ${rule} matches it`
    : all > 0
      ? 'all of it is private'
      : 'knos has read no file there'
  const agents =
    open > 0
      ? {
          sees: true,
          reason:
            open < all ? `all but ${counted(all - open, 'private file')}` : 'no private rule matches it',
        }
      : { sees: false, reason: unseen }

  const isNear = (folder: string): boolean => isWithin(path, folder) || isWithin(folder, path)
  const shares = listShares(checkout.access).filter(
    ({ state, folder }) => state === 'active' && isNear(folder),
  )
  const sales = (await salesStatus(checkout)).filter((sale) => isNear(sale.path))
  await refreshBranches(context, checkout, [...shares, ...sales])
  const live = await liveAmong(checkout, shares)
  const suspension = shares.length > 0 ? await suspensionIn(checkout) : undefined
  const members = await membersOf(checkout, live)
  const teammates = shares.map((share) => {
    const { reader, readerName, folder, branch, network } = share
    const until = endOf(share)
    const sight = (): Sight => {
      if (suspension?.(share))
        return { sees: false, reason: `the grant of ${folder} is suspended; see knos status` }
      if (!live.includes(share))
        return { sees: false, reason: `the grant of ${folder} on ${network} is not in force` }
      if (filesIn(teammateScope(checkout, [share])) > 0)
        return {
          sees: true,
          reason: `the grant of ${folder}, as committed on ${branch}${until ? `, until ${until}` : ''}`,
        }
      return {
        sees: false,
        reason: open > 0 ? `${folder} is granted, but this is not committed on ${branch}` : unseen,
      }
    }
    return {
      reader,
      readerName,
      folder,
      ...sight(),
      ...(members.has(reader) && { members: members.get(reader) }),
    }
  })
  const buyers = sales.map(({ path: folder, branch, price, state }) => {
    const sight = (): Sight => {
      if (state === 'suspended')
        return { sees: false, reason: `the sale of ${folder} is suspended; see knos status` }
      if (filesIn(teammateScope(checkout, grantsOf({ folders: [folder], branch }))) > 0)
        return {
          sees: true,
          reason: `${folder} is on sale at ${price} USDC a question, as committed on ${branch}`,
        }
      return {
        sees: false,
        reason: open > 0 ? `${folder} is on sale, but this is not committed on ${branch}` : unseen,
      }
    }
    return { folder, price, ...sight() }
  })
  return { path, rule, agents, teammates, buyers }
}

async function membersOf(checkout: Checkout, shares: Share[]): Promise<Map<string, Named[]>> {
  const { machine } = checkout
  const members = new Map<string, Named[]>()
  for (const share of shares) {
    if (!share.isTeam || members.has(share.reader)) continue
    const [team = { address: share.reader }] = teamsBehind(machine, [share])
    const roster = await withChain(machine, networkFor(machine, checkout), (chain) => readRoster(chain, team))
    members.set(
      share.reader,
      roster.members.map(({ address, name }) => ({ address, name })),
    )
  }
  return members
}

async function liveAmong(checkout: Checkout, shares: Share[]): Promise<Share[]> {
  const live: Share[] = []
  for (const reader of new Set(shares.map((share) => share.reader)))
    live.push(...(await liveShares(checkout, { reader })).shares)
  return shares.filter(({ network, reader, folderId }) =>
    live.some((each) => each.network === network && each.reader === reader && each.folderId === folderId),
  )
}
