import { lstatSync } from 'node:fs'
import { join, posix } from 'node:path'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { agentScope, ownerScope, teammateScope } from '../../access/scopes'
import { pathOf } from '../../access/typed-path'
import { KnosError } from '../../errors'
import { checkLimit, LIMITS } from '../../limits'
import type { Checkout } from '../../project/project'
import { defaultBranch, listBranches } from '../../repo/branches'
import { listTree } from '../../repo/files'
import { realPath } from '../../repo/find-repo'
import { isWithin } from '../../repo/paths'
import { checkoutToRead, refresh, refreshBranches } from '../../sources/refresh'
import { listVisible, type Visible } from '../../store/memory/list-visible'
import type { CommitPolicy, FolderGrant } from '../../store/memory/scope'
import { oneLine } from '../../text/phrases'

export type PreviewShareParameters = {
  folders: readonly string[]
  /** `strict`, `related` (the default) or `touching`. */
  commits?: string | undefined
  /** Also share session turns, and facts that the owner has not approved. */
  sessions?: boolean | undefined
  /** The default branch, unless given. */
  branch?: string | undefined
}

export type SharePreview = {
  grants: FolderGrant[]
  visible: Record<keyof Visible, number>
  /** What rests on the folders and stays home. */
  hidden: { kind: keyof Visible; count: number; reason: string }[]
  files: string[]
}

const POLICIES: readonly CommitPolicy[] = ['strict', 'related', 'touching']
const KINDS = ['file', 'commit', 'fact', 'session'] as const

/** Returns what sharing these folders would show, and what it would not and why. It sends nothing. */
export async function previewShare(
  context: Context,
  parameters: PreviewShareParameters,
): Promise<SharePreview> {
  requireOwner(context, 'share')
  const checkout = await checkoutToRead(context)
  const grants = await toGrants(context, checkout, parameters)
  await refresh(context, checkout)
  await refreshBranches(context, checkout, grants)

  const paths = grants.map(({ folder }) => folder)
  const shown = listVisible(teammateScope(checkout, grants), paths)
  const widest = grants.map((grant) => ({ ...grant, commits: 'touching' as const, sessions: true }))
  const withFlags = listVisible(teammateScope(checkout, widest), paths)
  const notPrivate = listVisible(agentScope(checkout), paths)
  const all = listVisible(ownerScope(checkout), paths)

  const branch = grants[0]?.branch
  const reasons: Record<keyof Visible, [needsFlag: string, never: string]> = {
    file: ['', `not committed on ${branch}`],
    commit: ['other folders changed too (see --commits)', `not on ${branch}`],
    fact: ['not approved by you (see --sessions)', 'about other folders too'],
    session: ['shared only with --sessions', 'the session touched other folders'],
  }
  const hidden = KINDS.flatMap((kind) => {
    const why = (name: string): string =>
      notPrivate[kind].has(name) ? reasons[kind][withFlags[kind].has(name) ? 0 : 1] : 'private'
    const causes = [...all[kind]].filter((name) => !shown[kind].has(name)).map(why)
    return [...new Set(causes)]
      .sort()
      .map((reason) => ({ kind, reason, count: causes.filter((each) => each === reason).length }))
  })
  const visible = {
    file: shown.file.size,
    commit: shown.commit.size,
    fact: shown.fact.size,
    session: shown.session.size,
  }
  return { grants, visible, hidden, files: [...shown.file].sort() }
}

async function toGrants(
  context: Context,
  { repo }: Checkout,
  parameters: PreviewShareParameters,
): Promise<FolderGrant[]> {
  const { commits: policy = 'related', sessions = false } = parameters
  const commits = POLICIES.find((name) => name === policy.trim().toLowerCase())
  if (!commits)
    throw new KnosError('bad_option', `"${oneLine(policy, 30)}" is not a choice of commits.`, {
      hint: `Use one of: ${POLICIES.join(', ')}.`,
    })
  if (parameters.folders.length === 0)
    throw new KnosError('empty', 'No folder was named.', { hint: 'Name one, or . for the whole repo.' })
  checkLimit('The share', parameters.folders.length, LIMITS.sharedFolders, 'folders')
  const folders = [...new Set(parameters.folders.map((typed) => pathOf(context, repo, typed)))]

  const branch = parameters.branch?.trim() ?? (await defaultBranch(repo))
  const tip = (await listBranches(repo)).get(branch)
  if (!tip)
    throw new KnosError('no_branch', `${repo.name} has no local branch "${oneLine(branch, 60)}".`, {
      hint: 'Run `git branch` to list them.',
    })
  const committed = (await listTree(repo, tip)).map(({ path }) => path)
  for (const folder of folders) {
    if (folder === '.' || committed.some((path) => path !== folder && isWithin(path, folder))) continue
    const onDisk = join(repo.root, folder)
    // The real path differs for a symlink, and for another letter case on a disk that ignores it.
    if (realPath(onDisk)?.normalize() === onDisk.normalize() && lstatSync(onDisk).isDirectory()) continue
    throw new KnosError('not_a_folder', `${folder} is not a folder of ${repo.name}.`, {
      hint: committed.includes(folder)
        ? `Only folders are shared: try ${posix.dirname(folder)}.`
        : 'Check its spelling and letter case.',
    })
  }
  return folders.map((folder) => ({ folder, branch, commits, sessions }))
}
