import type { TeamRead } from '../access/caller'
import { sliceScope } from '../access/scopes'
import type { Manifest } from '../remote/hub/slice-shapes'
import { isWithin } from '../repo/paths'
import { limitHash } from '../sharing/teams/folder-limit'
import { isSameRepo, markOf } from '../sharing/teams/team-ids'
import type { FolderLimit } from '../sharing/teams/team-records'
import type { FolderGrant, Scope } from '../store/memory/scope'
import type { Check } from './check'
import type { Hub } from './hub'
import { refusal } from './refusal'
import type { Slice, SliceRecord } from './slices'
import { grantsOf } from './slices'

type Hex = `0x${string}`

/** A slice, as far as one member may read it now. */
export type Readable = { slice: Slice; grants: FolderGrant[]; scope: Scope }

export type Member = { address: Hex; onlyOn?: string | undefined } & Pick<TeamRead, 'only'>

/** Which repo to read: by its marks, by name, or with neither, all. */
export type RepoChoice = { marks?: readonly string[] | undefined; name?: string | undefined }

export function slicesOf(hub: Hub, { marks, name }: RepoChoice = {}): Slice[] {
  const isChosen = ({ repo }: Manifest): boolean =>
    (!marks || isSameRepo(marks, repo.marks)) && (name === undefined || repo.name === name)
  return [...hub.slices.values()].filter(({ record }) => isChosen(record.manifest))
}

export function ownSlices(hub: Hub, owner: Hex): Slice[] {
  return slicesOf(hub).filter(({ record }) => record.owner === owner)
}

/** Returns what a check lets a member read, the latest synced first. Throws if they may read nothing at all. */
export function readable(hub: Hub, member: Member, checked: Check, slices: readonly Slice[]): Readable[] {
  const limit = limitOf(hub, member, checked)
  if (!checked.rules) throw refusal('no_rules', "The hub lacks the team's private rules.")
  return slices
    .filter((slice) => hub.slices.get(slice.name) === slice)
    .sort((a, b) => b.record.syncedAt - a.record.syncedAt)
    .flatMap((slice) => {
      const { owner, manifest } = slice.record
      const live = grantsOf(slice.record).filter(({ folderId }) => checked.isLive(owner, folderId))
      const isMeant = !limit || manifest.repo.marks.includes(markOf(hub.team, limit.root))
      const grants = isMeant && limit ? live.flatMap((grant) => narrow(grant, limit.folders)) : live
      if (!isMeant || grants.length === 0 || manifest.rules !== checked.rules?.hash) return []
      const isWhole = !limit && live.length === manifest.grants.length
      return [{ slice, grants, scope: scopeOver(slice, grants, isWhole) }]
    })
}

/** Returns the folders that a member is limited to, if they are. Throws unless they are a member. */
export function limitOf(hub: Hub, { onlyOn, only }: Member, { member }: Check): FolderLimit | undefined {
  if (!member || (onlyOn ?? hub.team.network.name) !== hub.team.network.name)
    throw refusal('not_member', 'You are not a member of that team.')
  if (member.only === null) return undefined
  if (only && limitHash(only, only.salt) === member.only) return only
  throw refusal('wrong_limit', 'You are limited to some folders, and did not say which.')
}

function narrow(grant: FolderGrant, folders: readonly string[]): FolderGrant[] {
  if (folders.some((folder) => isWithin(grant.folder, folder))) return [{ ...grant, isTeam: false }]
  // A slice says which granted folders a session touched, and not which parts of them.
  return folders
    .filter((folder) => isWithin(folder, grant.folder))
    .map((folder) => ({
      folder,
      branch: grant.branch,
      commits: grant.commits === 'strict' ? 'strict' : 'related',
      sessions: false,
      facts: grant.sessions ? 'all' : grant.facts,
    }))
}

/** A scope remembers its gates, which are slow to build for every slice at every read. A write makes a new record. */
const wholeScopes = new WeakMap<SliceRecord, Scope>()

function scopeOver({ store, record }: Slice, grants: readonly FolderGrant[], isWhole: boolean): Scope {
  if (!isWhole) return sliceScope(store, grants)
  const scope = wholeScopes.get(record) ?? sliceScope(store, grants, true)
  wholeScopes.set(record, scope)
  return scope
}
