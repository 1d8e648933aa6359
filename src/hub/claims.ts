import { workOf } from '../claims/terms'
import { CLAIM_LIFE, isAbout, overlaps } from '../claims/work'
import { HUB_LIMITS } from '../remote/hub/limits'
import type { OwnClaim, ReplyOf, RequestOf, TeamClaim } from '../remote/hub/routes'
import { isSameRepo } from '../sharing/teams/team-ids'
import type { ExtraRules } from '../store/memory/hidden-by'
import { oneLine } from '../text/phrases'
import { check } from './check'
import { cutTo, lastClaimsNumber, liveTeamClaims, storeClaims, withinSlices } from './claim-table'
import type { Hub } from './hub'
import type { Member, Readable } from './readable'
import { readable, slicesOf } from './readable'
import { refusal, requireWithin } from './refusal'

/** Returns the live claims that a member may know of: those on paths that they may read, and with just those paths. */
export function claimsShown(
  hub: Hub,
  slices: readonly Readable[],
  rules: ExtraRules | undefined,
): TeamClaim[] {
  const areas = slices.map(({ slice, grants }) => ({ marks: slice.record.manifest.repo.marks, grants }))
  return liveTeamClaims(hub).flatMap((claim) => cutTo(claim, areas, rules) ?? [])
}

/** Takes one project's claims in place of those that it had, less any that another machine holds first. */
export async function takeClaims(
  hub: Hub,
  member: Member,
  request: RequestOf<'claims'>,
): Promise<ReplyOf<'claims'>> {
  const { place, marks, number } = request
  const overrides = request.overrides.map((each) => ({ ...each, by: oneLine(each.by, 60) }))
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
  const latest = lastClaimsNumber(hub, owner, place)
  const isOverridden = (rival: TeamClaim): boolean => overrides.some((each) => isSameClaim(each, rival))

  const lost: ReplyOf<'claims'>['lost'] = []
  // The sender may not know yet that a folder is no longer shared.
  const asked = withinSlices(
    hub,
    request.claims.map((claim) => ({ ...claim, marks })),
  )
  const taken = asked.flatMap((claim): TeamClaim[] => {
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
  const theirs = [...all.filter((claim) => claim.owner === owner && !isOwn(claim)), ...taken]
  requireWithin('A member', theirs.length, HUB_LIMITS.claims, 'claims')
  // Everybody is sent them, so one member's must not be able to make a reply too large.
  const bytes = Buffer.byteLength(JSON.stringify(theirs.map((claim) => ({ ...claim, overriddenBy: [] }))))
  requireWithin("A member's claims", bytes, HUB_LIMITS.claimBytes, 'bytes')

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
