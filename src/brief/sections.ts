import { toHeld } from '../claims/standing'
import type { FactKind } from '../facts/kinds'
import type { Joined } from '../remote/joined-folders'
import { quoteFolder } from '../remote/joined-folders'
import type { Answer, Held } from '../reply'
import type { Claim } from '../store/memory/claims'
import type { Scope } from '../store/memory/scope'
import { printable } from '../text/printable'
import { factLine } from './brief-facts'
import type { Section } from './fit-budget'
import { tokensOfSection } from './fit-budget'
import { instructionsIn } from './instruction-scopes'
import type { Heading, Listing } from './listing'
import { listing } from './listing'
import type { TeamBrief } from './team-brief'

export type BriefClaim = Held & { paths: string[]; own: boolean }

export const USUAL_BUDGET = 1000
/** At most 9,600 bytes. Claude Code takes 10,000 characters from a hook, and Codex 2,500 tokens of four bytes. */
export const HOOK_CEILING = 3200

const PATHS_PER_CLAIM = 10

const FACT_HEADINGS: Readonly<Record<string, Heading>> = {
  constraint: { name: 'constraints', title: 'Standing constraints:', pace: 2 },
  pitfall: { name: 'pitfalls', title: 'Pitfalls:' },
  procedure: { name: 'procedures', title: 'Procedures:' },
  state: { name: 'state', title: 'State:' },
  decision: { name: 'decisions', title: 'Latest decisions:' },
}

export function factListing(kind: FactKind, facts: Iterable<Answer>): Listing<Answer> {
  return listing(FACT_HEADINGS[kind] as Heading, facts, factLine)
}

export function toBriefClaim(claim: Claim, own: boolean): BriefClaim {
  return { ...toHeld(claim), paths: claim.paths.slice(0, PATHS_PER_CLAIM), own }
}

export function claimListing(claims: readonly BriefClaim[]): Listing<BriefClaim> {
  return listing(
    { name: 'claims', title: 'Claimed work:', pace: 3 },
    claims,
    ({ topic, by, until, paths, own }) =>
      `"${topic}" is held by ${own ? 'you' : by} until ${until}${paths.length > 0 ? `: ${paths.join(', ')}` : ''}`,
  )
}

/** Returns the instructions as sections that take all their lines before any other takes one. */
export function instructionSections(
  scopes: readonly Scope[],
  team: TeamBrief,
): (Section & { scope: string })[] {
  return instructionsIn(scopes, team.teams).map(({ scope, title, text }) => {
    const lines = printable(text).split('\n')
    return { scope, name: 'instructions', title, line: (at) => lines[at], pace: Infinity }
  })
}

/** Instructions come on top of the usual budget. */
export function usualBudgetWith(instructions: readonly Section[]): number {
  return instructions.reduce((sum, each) => sum + tokensOfSection(each), USUAL_BUDGET)
}

/** Returns the part of a brief that says whom to ask about what. */
export function teammatesSection(joined: Joined[]): Listing<Joined> {
  return listing(
    { name: 'teammates', title: 'Teammates to ask with `from`, or all with `on_behalf_of: "me"`:' },
    joined,
    ({ from, folders }) => `${from}: ${folders.map(quoteFolder).join(', ') || 'nothing listed'}`,
  )
}
