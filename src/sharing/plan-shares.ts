import { lstatSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { Context } from '../access/context'
import { pathOf } from '../access/typed-path'
import { KnosError } from '../errors'
import { checkLimit, LIMITS } from '../limits'
import { cloneTerms } from '../project/clones'
import { projectIdOf } from '../project/identity'
import type { Checkout } from '../project/project'
import { defaultBranch, listBranches } from '../repo/branches'
import { listTree } from '../repo/files'
import { type Repo, realPath } from '../repo/find-repo'
import { isWithin } from '../repo/paths'
import { listShares, type Share } from '../store/access/shares'
import type { FolderGrant, FormerFolder } from '../store/memory/scope'
import { oneLine } from '../text/phrases'
import { formerFolder, requireOneDestination } from './former-folders'
import { isMistimed, watchOf } from './suspension'
import { listTeams } from './teams/team-records'
import {
  type Expiry,
  hasAnyTerm,
  NO_EXPIRY,
  type PlannedShare,
  type TypedTerms,
  toFactPolicy,
  toLifetime,
  toPolicy,
} from './terms'

export type ShareRequest = TypedTerms & { folders: readonly string[] }

/** Returns the terms that each folder would have, from those typed and those that the reader has now. */
export async function planShares(
  context: Context,
  checkout: Checkout,
  request: ShareRequest,
  reader: Share['reader'] | undefined,
): Promise<PlannedShare[]> {
  const { repo, access, machine } = checkout
  const commits = request.commits === undefined ? undefined : toPolicy(request.commits)
  const lifetime = request.duration === undefined ? undefined : toLifetime(request.duration)
  const facts = request.facts === undefined ? undefined : toFactPolicy(request.facts)
  const isTeam = listTeams(machine).some(({ address }) => address === reader)
  const folders = toFolders(context, repo, request.folders)
  const held = (reader ? listShares(access, { reader }) : [])
    .filter(({ state }) => state === 'active' || state === 'pending')
    .sort((a, b) => Number(a.state === 'pending') - Number(b.state === 'pending') || b.sharedAt - a.sharedAt)
  const project = held.length > 0 ? await projectIdOf(checkout) : undefined
  const moved =
    request.movedFrom === undefined
      ? undefined
      : toMoved(held, pathOf(context, repo, request.movedFrom), folders)
  const carried = moved
    ? [...(moved.formerly ?? []), await formerFolder(checkout, moved.folder, [watchOf(moved)])]
    : []

  const plans: PlannedShare[] = []
  for (const folder of folders) {
    const own = held.find((share) => share.folder === folder)
    const before = own ?? moved
    const kept = hasAnyTerm(request) ? before : undefined
    const formerly: FormerFolder[] = [
      ...(own && own.project === project ? (own.formerly ?? []) : []),
      ...carried,
    ]
    const grant: FolderGrant = {
      folder,
      branch: request.branch?.trim() ?? kept?.branch ?? (await defaultBranch(repo)),
      commits: commits ?? kept?.commits ?? 'related',
      sessions: request.sessions ?? kept?.sessions ?? false,
      facts: facts ?? kept?.facts ?? (isTeam ? 'all' : 'approved'),
      ...(isTeam && { isTeam }),
      ...(formerly.length > 0 && { formerly }),
      ...cloneTerms(checkout),
      ...(moved && { lastClone: before?.lastClone }),
      ...(moved && before?.edition !== undefined && { edition: before.edition }),
    }
    if (facts === 'approved' && grant.sessions)
      throw new KnosError('bad_option', 'A share with sessions shows unapproved facts too.', {
        hint: 'To keep those back, give --no-sessions with --facts approved.',
      })
    const lasts = lifetime ?? (kept ? keptExpiry(kept, machine.now()) : NO_EXPIRY)
    plans.push({ grant, lasts, published: Boolean(request.public || own?.published), before, moved })
  }
  await requireFolders(
    repo,
    plans.map(({ grant }) => grant),
  )
  return plans
}

function toFolders(context: Context, repo: Repo, typed: readonly string[]): string[] {
  if (typed.length === 0)
    throw new KnosError('empty', 'No folder was named.', { hint: 'Name one, or . for the whole repo.' })
  checkLimit('The share', typed.length, LIMITS.sharedFolders, 'folders')
  return [...new Set(typed.map((each) => pathOf(context, repo, each)))]
}

function toMoved(held: readonly Share[], from: string, folders: readonly string[]): Share {
  requireOneDestination(folders)
  const moved = held.find(({ folder }) => folder === from)
  if (moved && !folders.includes(from)) return moved
  throw new KnosError(
    'not_moved',
    moved ? `${from} cannot move to itself.` : `They have no share of ${from} to move.`,
    {
      hint: 'Run `knos status` for the command that moves each share.',
    },
  )
}

function keptExpiry(share: Share, now: number): Expiry {
  const { folder, expiresAt, endsAt } = share
  const isOver = (endsAt ?? Infinity) <= now
  if (!isOver && !isMistimed(share, now)) return { expiresAt, endsAt }
  throw new KnosError(
    'bad_duration',
    `The share of ${folder} ${isOver ? 'has expired' : 'was timed by a wrong clock'}.`,
    {
      hint: 'Say how long it is to last now: --for 7d, or --for never.',
    },
  )
}

async function requireFolders(repo: Repo, grants: readonly FolderGrant[]): Promise<void> {
  const branches = await listBranches(repo)
  for (const name of new Set(grants.map(({ branch }) => branch))) {
    const tip = branches.get(name)
    if (!tip)
      throw new KnosError('no_branch', `${repo.name} has no local branch "${oneLine(name, 60)}".`, {
        hint: 'Run `git branch` to list them, and name one with --branch.',
      })
    const committed = (await listTree(repo, tip)).map(({ path }) => path)
    for (const { folder, branch } of grants) if (branch === name) requireFolder(repo, folder, committed)
  }
}

function requireFolder(repo: Repo, folder: string, committed: readonly string[]): void {
  if (folder === '.' || committed.some((path) => path !== folder && isWithin(path, folder))) return
  const onDisk = join(repo.root, folder)
  // The real path differs for a symlink, and for another letter case on a disk that ignores it.
  if (realPath(onDisk)?.normalize() === onDisk.normalize() && lstatSync(onDisk).isDirectory()) return
  throw new KnosError('not_a_folder', `${folder} is not a folder of ${repo.name}.`, {
    hint: committed.includes(folder)
      ? `Only folders are shared: try ${posix.dirname(folder)}.`
      : 'Check its spelling and letter case.',
  })
}
