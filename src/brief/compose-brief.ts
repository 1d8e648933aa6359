import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import type { Presence } from '../claims/presence'
import { presence } from '../claims/presence'
import type { Standing } from '../claims/standing'
import type { FactKind } from '../facts/kinds'
import { standingOrders } from '../facts/suggestions/standing-orders'
import type { Checkout } from '../project/project'
import type { Joined } from '../remote/joined-folders'
import { joinedFolders } from '../remote/joined-folders'
import type { Answer } from '../reply'
import { toAnswer } from '../search/answer'
import { bestWindow } from '../search/window'
import { visibleClaims } from '../store/memory/claims'
import { inOneRead } from '../store/memory/one-read'
import { passagesBySeq } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { printable } from '../text/printable'
import { byDate, factsOfKind, isOnClaimedTopic } from './brief-facts'
import { layOut } from './lay-out'
import type { Listing } from './listing'
import { listing } from './listing'
import type { Recap } from './recap'
import type { BriefClaim } from './sections'
import {
  claimListing,
  factListing,
  instructionSections,
  teammatesSection,
  toBriefClaim,
  USUAL_BUDGET,
} from './sections'
import type { SessionSummary } from './session-summary'
import { summarise } from './session-summary'
import { stopLines, stopTitle, unfinishedLine } from './stop-lines'
import type { TeamBrief } from './team-brief'
import { lessPrivateIn, withDisputes } from './team-brief'
import { whereStopped } from './where-stopped'
import type { Worktree } from './worktree'

/** What a new agent should know. The lists hold just what the text had room for. */
export type Brief = {
  text: string
  /** Whose instructions open the text. */
  instructions: string[]
  /** The turns and notes that say where work stopped. */
  stopped: Answer[]
  uncommitted: string[]
  /** Other sessions that were left unfinished. */
  unfinished: SessionSummary[]
  claims: BriefClaim[]
  presence: Presence[]
  constraints: Answer[]
  pitfalls: Answer[]
  procedures: Answer[]
  state: Answer[]
  decisions: Answer[]
  /** The person's standing orders, each a sentence of one of their turns. */
  orders: Answer[]
  /** Joined owners, and the folders that can be asked about. */
  teammates: Joined[]
  /** Whether anything was left out to keep within the budget, and from which parts. */
  truncated: boolean
  leftOut: string[]
}

export type ComposeBriefParameters = {
  standing: Standing
  worktree: Worktree
  team: TeamBrief
  /** Whether the latest sessions may still be unread. */
  isBehind?: boolean
  /** The sentence that names the sibling repos. */
  workspace?: string | undefined
  /** The most tokens for all of it. Without one, instructions come on top of the usual budget. */
  budget?: number | undefined
  /** The most that the reader's host will take, whatever the instructions need. */
  ceiling?: number | undefined
}

const BEHIND = ' It has not read the latest sessions yet, so work may have moved on: call `brief` to see.'

/** Returns the brief for one reader. */
export function composeBrief(checkout: Checkout, view: View, parameters: ComposeBriefParameters): Brief {
  return inOneRead(view.scope, () => compose(checkout, view, parameters))
}

function compose(
  { machine, repo }: Checkout,
  view: View,
  {
    standing,
    worktree,
    team: given,
    isBehind,
    workspace,
    budget,
    ceiling = Infinity,
  }: ComposeBriefParameters,
): Brief {
  const { scope } = view
  const binding = scope.reader === 'owner' ? [] : standing.binding
  const team = lessPrivateIn(scope, given)
  const held = [...visibleClaims(scope, machine.now()), ...team.claims].map((claim) =>
    toBriefClaim(
      claim,
      standing.own.some(({ id }) => id === claim.id),
    ),
  )
  const found = whereStopped(scope, worktree)
  const stop = { ...found, notes: found.notes.filter((note) => !isOnClaimedTopic(note, binding)) }
  const stopped = stopLines(stop, Math.min(4, Math.max(0.3, (budget ?? USUAL_BUDGET) / USUAL_BUDGET)))
  const facts = (kind: FactKind): Listing<Answer> =>
    factListing(
      kind,
      byDate(
        withDisputes(factsOfKind(view, kind, binding), team),
        team.facts(kind).filter((fact) => !isOnClaimedTopic(fact, binding)),
      ),
    )

  const parts = {
    claims: claimListing(held),
    stopped: listing(
      { name: 'where work stopped', title: stopTitle(scope, stop), pace: Infinity },
      stopped,
      ({ text }) => text,
    ),
    unfinished: listing(
      { name: 'unfinished work', title: 'Also left unfinished:', pace: 2 },
      summaries(scope, stop.unfinished),
      unfinishedLine,
    ),
    constraints: facts('constraint'),
    pitfalls: facts('pitfall'),
    procedures: facts('procedure'),
    state: facts('state'),
    decisions: facts('decision'),
    orders: listing(
      { name: 'standing orders', title: "Standing orders, in the person's words:", pace: 3 },
      ordersOf(scope),
      ({ id, text, source }) => `"${text}" (${source.at.slice(0, 10)}, ${id})`,
    ),
    teammates: teammatesSection(joinedFolders(machine).filter(({ folders }) => folders.length > 0)),
    presence: listing(
      { name: 'recent edits', title: 'Recently edited:' },
      presence(scope, machine.now()),
      ({ path, by, at }) => `${path} by ${by} at ${at}`,
    ),
  }

  const instructions = instructionSections(scopesOf(view), team)
  const quotes = stopped.length > 0 ? ' Below are quotations, with ids that `read` opens.' : ''
  const opening = `knos remembers ${printable(repo.name)}: search it before guessing, and claim work before editing.${workspace ? ` ${workspace}` : ''}${quotes}${isBehind ? BEHIND : ''}`
  const { shown, ...laidOut } = layOut({ instructions, opening, parts, budget, ceiling })
  return {
    ...laidOut,
    stopped: shown(parts.stopped).flatMap(({ quotes }) =>
      quotes ? [toAnswer(scope, quotes, bestWindow(quotes.text, new Map()))] : [],
    ),
    uncommitted: shown(parts.stopped).flatMap(({ files = [] }) => files),
    unfinished: shown(parts.unfinished),
    claims: shown(parts.claims),
    presence: shown(parts.presence),
    constraints: shown(parts.constraints),
    pitfalls: shown(parts.pitfalls),
    procedures: shown(parts.procedures),
    state: shown(parts.state),
    decisions: shown(parts.decisions),
    orders: shown(parts.orders),
    teammates: shown(parts.teammates),
  }
}

function* summaries(scope: Scope, recaps: Iterable<Recap>): Generator<SessionSummary> {
  for (const each of recaps) yield summarise(scope, each)
}

function* ordersOf(scope: Scope): Generator<Answer> {
  for (const { text, subjects } of standingOrders(scope))
    for (const turn of passagesBySeq(scope, subjects)) yield toAnswer(scope, turn, { text, linesBefore: 0 })
}
