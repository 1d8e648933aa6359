import { sharedPart } from '../claims/shared-part'
import { unlessDiskRefuses } from '../errors'
import type { TeamClaim } from '../remote/hub/routes'
import { isSameRepo } from '../sharing/teams/team-ids'
import type { ExtraRules } from '../store/memory/hidden-by'
import type { FolderGrant } from '../store/memory/scope'
import type { Hub } from './hub'
import { announce } from './hub'
import { grantsOf } from './slices'

type Hex = `0x${string}`

/** Some grants of the repo with these marks. */
export type Area = { marks: readonly string[]; grants: readonly FolderGrant[] }

type Work = Pick<TeamClaim, 'marks' | 'topic' | 'paths'>

export function liveTeamClaims({ database, machine }: Hub): TeamClaim[] {
  return database
    .values<string>('SELECT claims FROM claims ORDER BY owner, place')
    .flatMap((json): TeamClaim[] => JSON.parse(json))
    .filter(({ until }) => until > machine.now())
}

export function lastClaimsNumber({ database }: Hub, owner: Hex, place: string): number {
  return database.value<number>('SELECT number FROM claims WHERE owner = ? AND place = ?', owner, place) ?? 0
}

/** Makes these the team's claims, and leaves no trace of any other. `sent` is the list that brought the change. */
export function storeClaims(
  hub: Hub,
  claims: readonly TeamClaim[],
  sent?: { owner: Hex; place: string; number: number },
): void {
  const { database } = hub
  const hasChanged = database.write(() => {
    if (sent) database.run("INSERT OR REPLACE INTO claims VALUES (:owner, :place, :number, '[]')", sent)
    const rows = database.all<{ owner: string; place: string }>('SELECT owner, place FROM claims')
    const changes = rows.map((row) => {
      const own = JSON.stringify(
        claims.filter(({ owner, place }) => owner === row.owner && place === row.place),
      )
      const query =
        'UPDATE claims SET claims = :own WHERE owner = :owner AND place = :place AND claims <> :own'
      return database.run(query, { ...row, own }).changes
    })
    database.run("DELETE FROM claims WHERE claims = '[]'")
    return sent !== undefined || changes.some(Boolean)
  })
  if (!hasChanged) return
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  announce(hub)
}

/** Erases the claims of somebody who has left, any that have lapsed, and what of the rest is no longer shared. */
export function pruneClaims(hub: Hub, gone?: Hex): void {
  const kept = liveTeamClaims(hub).filter(({ owner }) => owner !== gone)
  unlessDiskRefuses(() => storeClaims(hub, withinSlices(hub, kept)))
}

/** Returns what of some claims lies in the hub's slices. */
export function withinSlices<Claim extends Work>(hub: Hub, claims: readonly Claim[]): Claim[] {
  const areas = [...hub.slices.values()].map(({ record }) => ({
    marks: record.manifest.repo.marks,
    grants: grantsOf(record),
  }))
  return claims.flatMap((claim) => cutTo(claim, areas, hub.rules?.compiled?.rules) ?? [])
}

/** Returns what of a claim lies in some areas, if any of it does. */
export function cutTo<Claim extends Work>(
  claim: Claim,
  areas: readonly Area[],
  rules: ExtraRules | undefined,
): Claim | undefined {
  const grants = areas.filter(({ marks }) => isSameRepo(marks, claim.marks)).flatMap((area) => area.grants)
  const part = sharedPart(claim, {
    folders: grants.map(({ folder }) => folder),
    hasPathless: grants.some(({ folder, isTeam }) => isTeam && folder === '.'),
    rules,
  })
  return part && { ...claim, ...part }
}
