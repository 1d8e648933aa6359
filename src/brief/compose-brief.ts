import { withoutHeld } from '../access/scopes'
import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import { type Presence, presence } from '../claims/presence'
import type { Standing } from '../claims/standing'
import { toHeld } from '../claims/standing'
import { isAbout } from '../claims/work'
import { marksOf } from '../facts/marks'
import type { Checkout } from '../project/project'
import { type Joined, joinedFolders, quoteFolder } from '../remote/joined-folders'
import type { Answer, Held } from '../reply'
import { toAnswer } from '../search/answer'
import type { Claim } from '../store/memory/claims'
import { visibleClaims } from '../store/memory/claims'
import { recentFacts } from '../store/memory/recent-facts'
import { oneLine } from '../text/phrases'
import { printable, printableLine } from '../text/printable'
import { fit, type Section } from './fit-budget'

/** What a new agent should know. The lists hold just what the text had room for. */
export type Brief = {
  text: string
  claims: (Held & { paths: string[]; own: boolean })[]
  presence: Presence[]
  constraints: Answer[]
  decisions: Answer[]
  /** Joined owners, and the folders that can be asked about. */
  teammates: Joined[]
  /** Whether anything was left out to keep within the budget. */
  truncated: boolean
}

export type ComposeBriefParameters = { standing: Standing; budget: number }

const MOST_FACTS = 50
const LINE_CHARACTERS = 400
const PATHS_PER_CLAIM = 10

/** Returns the brief for one reader, within `budget` tokens. */
export function composeBrief(
  { machine, repo }: Checkout,
  view: View,
  { standing, budget }: ComposeBriefParameters,
): Brief {
  const { scope } = view
  const isOwner = scope.reader === 'owner'
  const held = visibleClaims(scope, machine.now()).map((claim) => ({
    ...toHeld(claim),
    paths: claim.paths.slice(0, PATHS_PER_CLAIM),
    own: standing.own.some(({ id }) => id === claim.id),
  }))
  const edits = presence(scope, machine.now())
  const constraints = facts(view, 'constraint', isOwner ? [] : standing.binding)
  const decisions = facts(view, 'decision', isOwner ? [] : standing.binding)

  const teammates = joinedFolders(machine).filter(({ folders }) => folders.length > 0)

  const section = (title: string, lines: string[]): Section => ({
    title,
    lines: lines.map((line) => `- ${printableLine(line, LINE_CHARACTERS)}`),
    taken: 0,
  })
  const sections = {
    claims: section('Claimed work:', held.map(claimLine)),
    constraints: section('Standing constraints:', constraints.map(factLine)),
    decisions: section('Latest decisions:', decisions.map(factLine)),
    teammates: section('Teammates to ask with `from`:', teammates.map(teammateLine)),
    presence: section(
      'Recently edited:',
      edits.map(({ path, by, at }) => `${path} by ${by} at ${at}`),
    ),
  }
  const opening = `knos remembers ${printable(repo.name)}: search it before guessing, and claim work before editing.`
  return {
    text: fit(opening, Object.values(sections), budget),
    claims: held.slice(0, sections.claims.taken),
    presence: edits.slice(0, sections.presence.taken),
    constraints: constraints.slice(0, sections.constraints.taken),
    decisions: decisions.slice(0, sections.decisions.taken),
    teammates: teammates.slice(0, sections.teammates.taken),
    truncated: Object.values(sections).some(({ lines, taken }) => taken < lines.length),
  }
}

/** Returns the newest facts of a kind, personal ones too, less those about work that others hold. */
function facts(view: View, kind: string, binding: readonly Claim[]): Answer[] {
  const heldPaths = binding.flatMap(({ paths }) => paths)
  return scopesOf({ ...view, scope: withoutHeld(view.scope, heldPaths) })
    .flatMap((each) =>
      recentFacts(each, kind, MOST_FACTS).map((fact) => ({
        ...toAnswer(each, fact),
        ...marksOf(each, fact),
      })),
    )
    .filter(({ text }) => !binding.some((claim) => isAbout(claim, text)))
    .sort((a, b) => Date.parse(b.source.at) - Date.parse(a.source.at))
}

function claimLine({ topic, by, until, paths, own }: Brief['claims'][number]): string {
  return `"${topic}" is held by ${own ? 'you' : by} until ${until}${paths.length > 0 ? `: ${paths.join(', ')}` : ''}`
}

function factLine({ id, text, source, stale, conflictsWith }: Answer): string {
  const doubt = stale ? ', may be out of date' : conflictsWith?.length ? ', disputed' : ''
  return `${oneLine(text, LINE_CHARACTERS - 60)} (${source.at.slice(0, 10)}, ${id}${doubt})`
}

function teammateLine({ from, folders }: Joined): string {
  return `${from}: ${folders.map(quoteFolder).join(', ')}`
}
