import { sharedPart } from '../claims/shared-part'
import { workOf } from '../claims/terms'
import { CLAIM_LIFE, isAbout, overlaps } from '../claims/work'
import { HUB_LIMITS } from '../remote/hub/limits'
import type { OwnClaim, ReplyOf, RequestOf, TeamClaim } from '../remote/hub/routes'
import { isSameRepo } from '../sharing/teams/team-ids'
import type { ExtraRules } from '../store/memory/hidden-by'
import { check } from './check'
import type { Hub } from './hub'
import { announce } from './hub'
import type { Member, Readable } from './readable'
import { readable, slicesOf } from './readable'
import { refusal } from './refusal'

type Hex = `0x${string}`

/** Returns the live claims that a member may know of: those on paths that they may read, and with just those paths. */
export function claimsShown(
  hub: Hub,
  slices: readonly Readable[],
  rules: ExtraRules | undefined,
): TeamClaim[] {
  return liveTeamClaims(hub).flatMap((claim) => {
    const grants = slices
      .filter(({ slice }) => isSameRepo(slice.record.manifest.repo.marks, claim.marks))
      .flatMap((each) => each.grants)
    const part = sharedPart(claim, {
      folders: grants.map(({ folder }) => folder),
      hasPathless: grants.some(({ folder, isTeam }) => isTeam && folder === '.'),
      rules,
    })
    return part ? [{ ...claim, ...part }] : []
  })
}

/** Takes one project's claims in place of those that it had, less any that another machine holds first. */
export async function takeClaims(
  hub: Hub,
  member: Member,
  request: RequestOf<'claims'>,
): Promise<ReplyOf<'claims'>> {
  const { place, marks, number, overrides } = request
  const owner = member.address
  const slices = slicesOf(hub)
  const checked = await check(hub, owner, { slices })
  const open = readable(hub, member, checked, slices)
  if (checked.member?.role === 'reader') throw refusal('not_writer', 'Only a writer can claim.')

  // Nothing below waits, so of two racing requests one sees the other's claims.
  const isOwn = (claim: TeamClaim): boolean => claim.owner === owner && claim.place === place
  const all = liveTeamClaims(hub)
  const before = all.filter(isOwn)
  const rivals = all.filter((claim) => !isOwn(claim) && isSameRepo(claim.marks, marks))
  const latest =
    hub.database.value<number>('SELECT number FROM claims WHERE owner = ? AND place = ?', owner, place) ?? 0
  const isOverridden = (rival: TeamClaim): boolean => overrides.some((each) => isSameClaim(each, rival))

  const lost: ReplyOf<'claims'>['lost'] = []
  const taken = request.claims.flatMap((claim): TeamClaim[] => {
    const held = before.find(({ id }) => id === claim.id)
    const inTheWay = rivals.filter((rival) => collides(rival, claim, held))
    const binding = inTheWay.filter((rival) => !isOverridden(rival))
    const until = Math.min(claim.until, Math.round(hub.machine.now()) + CLAIM_LIFE)
    if (binding.length > 0) {
      lost.push({ id: claim.id, to: binding })
      return held ? [{ ...held, until }] : []
    }
    const paths = claim.paths.filter((path) => !inTheWay.some((rival) => overlaps(rival, [path])))
    return [{ ...claim, paths, until, owner, place, marks, overriddenBy: held?.overriddenBy ?? [] }]
  })
  if (all.filter((claim) => claim.owner === owner && !isOwn(claim)).length + taken.length > HUB_LIMITS.claims)
    throw refusal('too_large', `A member may have ${HUB_LIMITS.claims} claims.`)

  const told = rivals.flatMap((rival) => {
    const added = overrides.filter(
      (each) =>
        isSameClaim(each, rival) &&
        !rival.overriddenBy.some((old) => old.owner === owner && old.by === each.by),
    )
    return added.length > 0
      ? [
          {
            ...rival,
            overriddenBy: [...rival.overriddenBy, ...added.map(({ by }) => ({ owner, by }))].slice(-20),
          },
        ]
      : []
  })
  // Two of a machine's processes may send at once, and the older list must not undo the newer.
  const kept = number > latest || before.length === 0 ? taken : before
  if (told.length > 0 || JSON.stringify(kept) !== JSON.stringify(before)) {
    const others = all
      .filter((claim) => !isOwn(claim))
      .map((claim) => told.find((each) => isSameClaim(each, claim)) ?? claim)
    storeClaims(hub, [...others, ...kept], { owner, place, number: Math.max(number, latest) })
  }
  const shown = claimsShown(hub, open, checked.rules?.rules)
  const asShown = (rival: TeamClaim): TeamClaim =>
    shown.find((each) => isSameClaim(each, rival)) ?? { ...rival, topic: null, paths: [] }
  return { lost: lost.map(({ id, to }) => ({ id, to: to.map(asShown) })), claims: shown }
}

/** Ends the claims of somebody who has left. */
export function dropClaimsOf(hub: Hub, owner: Hex): void {
  if (hub.database.run('DELETE FROM claims WHERE owner = ?', owner).changes > 0) announce(hub)
}

/** Only what a claim adds to what it held can meet another's. */
function collides(rival: TeamClaim, claim: OwnClaim, held: TeamClaim | undefined): boolean {
  const isOnTopic =
    !held &&
    rival.topic !== null &&
    claim.topic !== null &&
    isAbout({ work: workOf(rival.topic) }, claim.topic)
  const added = claim.paths.filter((path) => !held?.paths.includes(path))
  return (isOnTopic && workOf(rival.topic ?? '').length > 0) || overlaps(rival, added)
}

function isSameClaim(one: Pick<TeamClaim, 'owner' | 'place' | 'id'>, other: TeamClaim): boolean {
  return one.owner === other.owner && one.place === other.place && one.id === other.id
}

function liveTeamClaims({ database, machine }: Hub): TeamClaim[] {
  return database
    .values<string>('SELECT claims FROM claims ORDER BY owner, place')
    .flatMap((json): TeamClaim[] => JSON.parse(json))
    .filter(({ until }) => until > machine.now())
}

function storeClaims(
  hub: Hub,
  claims: readonly TeamClaim[],
  sent: { owner: Hex; place: string; number: number },
): void {
  const { database } = hub
  database.write(() => {
    database.run("INSERT OR REPLACE INTO claims VALUES (:owner, :place, :number, '[]')", sent)
    for (const row of database.all<{ owner: string; place: string }>('SELECT owner, place FROM claims')) {
      const own = JSON.stringify(
        claims.filter(({ owner, place }) => owner === row.owner && place === row.place),
      )
      database.run(
        'UPDATE claims SET claims = :own WHERE owner = :owner AND place = :place AND claims <> :own',
        { ...row, own },
      )
    }
    database.run("DELETE FROM claims WHERE claims = '[]'")
  })
  announce(hub)
}
