import { statSync } from 'node:fs'
import { join } from 'node:path'
import { type Context, requireOwner } from '../../access/context'
import { agentScope, ownerScope, teammateScope } from '../../access/scopes'
import { currentRules } from '../../access/sorting'
import { pathOf } from '../../access/typed-path'
import type { Workspace } from '../../project/projects'
import { isWithin } from '../../repo/paths'
import { expiryOf } from '../../sharing/expiry'
import { liveShares } from '../../sharing/live-shares'
import { refresh, refreshBranches, workspaceToRead } from '../../sources/refresh'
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
  /** Everyone with a share on, above or below the path, as the chain has it now. */
  teammates: (Sight & { reader: string; readerName: string | null; folder: string })[]
}

/** Returns who can see a file or folder besides its owner, and by which rule or grant. */
export async function who(context: Context, parameters: WhoParameters): Promise<WhoResult> {
  requireOwner(context, 'ask who sees a path')
  const workspace = await workspaceToRead(context)
  const path = pathOf(context, workspace.repo, parameters.path)
  await refresh(context, workspace)
  const isFolder = statSync(join(workspace.repo.root, path), { throwIfNoEntry: false })?.isDirectory()
  const rule = currentRules(workspace).ruleFor(isFolder ? `${path}/` : path) ?? null

  const filesIn = (scope: Scope): number => listVisible(scope, [path]).file.size
  const [all, open] = [filesIn(ownerScope(workspace)), filesIn(agentScope(workspace))]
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

  const shares = listShares(workspace.access).filter(
    ({ state, folder }) => state === 'active' && (isWithin(path, folder) || isWithin(folder, path)),
  )
  await refreshBranches(context, workspace, shares)
  const live = await liveAmong(workspace, shares)
  const teammates = shares.map((share) => {
    const { reader, readerName, folder, branch, network } = share
    const until = expiryOf(share.expiresAt)
    const sight = (): Sight => {
      if (!live.includes(share))
        return { sees: false, reason: `the grant of ${folder} on ${network} is not in force` }
      if (filesIn(teammateScope(workspace, [share])) > 0)
        return {
          sees: true,
          reason: `the grant of ${folder}, as committed on ${branch}${until ? `, until ${until}` : ''}`,
        }
      return {
        sees: false,
        reason: open > 0 ? `${folder} is granted, but this is not committed on ${branch}` : unseen,
      }
    }
    return { reader, readerName, folder, ...sight() }
  })
  return { path, rule, agents, teammates }
}

async function liveAmong(workspace: Workspace, shares: Share[]): Promise<Share[]> {
  const live: Share[] = []
  for (const reader of new Set(shares.map((share) => share.reader)))
    live.push(...(await liveShares(workspace, { reader })).shares)
  return shares.filter(({ network, reader, folderId }) =>
    live.some((each) => each.network === network && each.reader === reader && each.folderId === folderId),
  )
}
