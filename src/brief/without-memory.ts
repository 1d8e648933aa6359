import type { FactKind } from '../facts/kinds'
import type { Joined } from '../remote/joined-folders'
import type { Answer } from '../reply'
import type { Scope } from '../store/memory/scope'
import { oneLine } from '../text/phrases'
import type { Brief } from './compose-brief'
import { layOut } from './lay-out'
import type { Listing } from './listing'
import { listing } from './listing'
import { claimListing, factListing, instructionSections, teammatesSection, toBriefClaim } from './sections'
import type { TeamBrief } from './team-brief'

const NO_REPO =
  'There is no repo here, so knos can only ask teammates. If you are working in one, pass its path as `repo`.'
const NOT_READ = "knos has this repo's team memory: search it before guessing, and claim work before editing."

export type WithoutMemory = {
  hasRepo: boolean
  joined: Joined[]
  team: TeamBrief
  /** The person's own store, for their instructions. */
  personal: Scope | undefined
  budget?: number | undefined
  ceiling?: number
}

/** Returns the brief for somebody who stands in no repo, or in one that has no memory yet: all of it is from others. */
export function briefWithoutMemory({
  hasRepo,
  joined,
  team,
  personal,
  budget,
  ceiling = Infinity,
}: WithoutMemory): Brief {
  const instructions = instructionSections(personal ? [personal] : [], team)
  const facts = (kind: FactKind): Listing<Answer> => factListing(kind, team.facts(kind))
  const parts = {
    claims: claimListing(team.claims.map((claim) => toBriefClaim(claim, false))),
    constraints: facts('constraint'),
    pitfalls: facts('pitfall'),
    decisions: facts('decision'),
    teams: listing(
      { name: 'teams', title: 'Teams whose memory `search` covers:' },
      hasRepo ? [] : team.teams,
      ({ name, repos }) =>
        `${name}: ${repos.map((repo) => JSON.stringify(oneLine(repo, 60))).join(', ') || 'nothing shared yet'}`,
    ),
    teammates: teammatesSection(joined),
  }
  const opening = hasRepo ? (team.teams.length > 0 ? NOT_READ : undefined) : NO_REPO
  const { shown, ...laidOut } = layOut({ instructions, opening, parts, budget, ceiling })
  return {
    ...laidOut,
    stopped: [],
    uncommitted: [],
    unfinished: [],
    claims: shown(parts.claims),
    presence: [],
    constraints: shown(parts.constraints),
    pitfalls: shown(parts.pitfalls),
    procedures: [],
    state: [],
    decisions: shown(parts.decisions),
    orders: [],
    teammates: shown(parts.teammates),
  }
}
