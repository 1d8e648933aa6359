import type { Admitted } from '../access/admit'
import { localScope } from '../access/scopes'
import { pathOf } from '../access/typed-path'
import { KnosError } from '../errors'
import type { FactLine } from '../facts/formats/json-lines'
import { FACT_KINDS } from '../facts/kinds'
import type { Fact } from '../facts/record'
import type { Doubt } from '../facts/staleness'
import { doubtsAboutCode, staleness } from '../facts/staleness'
import type { Machine } from '../machine'
import type { HubFact, RequestOf } from '../remote/hub/routes'
import { locateRepo } from '../repo/find-repo'
import { isWithin } from '../repo/paths'
import { fold } from '../sharing/known-people'
import { chooseTeam } from '../sharing/teams/choose-team'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { idInTeam, isSameRepo } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { judgedCheckout, readSources } from '../sources/refresh'
import type { StoredEvidence } from '../store/memory/facts'
import { mayName } from '../store/memory/gate'
import type { Scope } from '../store/memory/scope'
import type { SharedFact } from '../store/memory/slice-item'
import { printableData, printableLine } from '../text/printable'
import { isoTime } from '../text/time'
import { fetchTeamFacts } from './fetch-team-facts'
import { refreshGiven } from './refresh-given'
import { factAnswer } from './team-facts'

export type ReviewTeamFactsParameters = {
  /** A team, or `<team>/<repo>`. */
  from: string
  /** Only facts that rest on this file or folder. */
  path?: string | undefined
  /** Judge every fact by this checkout, even one from a repo that is not known to be this. */
  isAllHere?: boolean
} & Partial<Record<(typeof LOCAL_ONLY)[number], boolean | undefined>>

/** A team's fact, with what this checkout says of it. */
export type ReviewedFact = {
  fact: Fact
  signed: SharedFact
  evidence: readonly StoredEvidence[]
  doubts: Doubt[]
  /** Whether this machine's rules hide one of its paths. */
  isPrivate: boolean
}

/** A hub has only current, shared facts, and does not note which were read. */
const LOCAL_ONLY = ['unread', 'personal', 'all'] as const

/** Returns a team's facts, oldest first: those of this repo, of the one named, or outside a repo, of all. */
export async function reviewTeamFacts(
  context: Admitted<'owner'>,
  parameters: ReviewTeamFactsParameters,
): Promise<ReviewedFact[]> {
  const { machine, cwd } = context
  const flag = LOCAL_ONLY.find((each) => parameters[each])
  if (flag)
    throw new KnosError('bad_option', `--${flag} is for this machine's facts, and not a team's.`, {
      hint: `Leave out --${flag} or --from.`,
    })
  const [who = '', name] = parameters.from.split('/', 2).map((part) => part.trim())
  const team = chooseTeam(machine, { team: fold(who) === 'team' ? undefined : who })
  const repo = locateRepo(machine, cwd)
  const marks = repo ? await cloneMarks(machine, team, repo) : []
  const choice = name ? { name } : repo ? { marks } : {}
  const sent = await fetchTeamFacts(context, team, choice)
  if (sent.length === 0) await requireShared(machine, team, choice)

  const isHere = (fact: HubFact): boolean => parameters.isAllHere || isSameRepo(marks, fact.marks)
  const checkout = repo && sent.some(isHere) ? await judgedCheckout(context) : undefined
  if (checkout && sent.some(({ evidence }) => evidence.some(({ fingerprint }) => fingerprint)))
    await readSources(context, checkout, LOCAL_SOURCES)
  const [scope, agents] = checkout ? [localScope(checkout, 'owner'), localScope(checkout, 'agent')] : []
  const cited = new Map(
    sent.map(({ owner, signed, evidence }) => [idInTeam(owner, signed.fact.id), evidence]),
  )
  const facts = sent.map((each): ReviewedFact => {
    const { owner, signed, evidence, staleReason } = each
    const id = idInTeam(owner, signed.fact.id)
    const hubs = staleReason ? [{ reason: staleReason }] : []
    const doubts = scope && isHere(each) ? doubtsHere(scope, id, cited) : hubs
    const fact = printableData({ ...toRecord(each, !choice.marks), ...staleness(doubts) })
    const isPrivate = agents !== undefined && !fact.paths.every((path) => mayName(agents, path))
    return { fact, signed: signed.fact, evidence, doubts, isPrivate }
  })
  const { path: typed } = parameters
  const path = typed !== undefined && repo ? pathOf(context, repo, typed) : typed?.replace(/\/$/, '')
  return facts
    .filter(({ fact }) => path === undefined || fact.paths.some((each) => isWithin(each, path)))
    .sort((a, b) => a.signed.at - b.signed.at)
}

/** Returns a team's fact as a line of an export. */
export function toTeamLine({ fact, signed, evidence }: ReviewedFact): FactLine {
  const { id, text, kind, about, key, paths, author, status, approved, disputedBy } = fact
  const [at, affirmedAt] = [signed.at, signed.affirmedAt].map((time) => new Date(time).toISOString())
  return {
    id,
    text,
    kind,
    about,
    key,
    paths,
    evidence: [...evidence],
    author,
    at,
    affirmedAt,
    status,
    approved,
    conflictsWith: disputedBy,
  }
}

/** A check of the wrong repo would find no facts, and pass for ever. */
async function requireShared(
  machine: Machine,
  team: Team,
  { marks, name }: RequestOf<'facts'>['repo'],
): Promise<void> {
  const repos = ((await refreshGiven(machine, team))?.slices ?? []).map(({ repo }) => repo)
  if (repos.some((repo) => (marks ? isSameRepo(marks, repo.marks) : (name ?? repo.name) === repo.name)))
    return
  const names = [...new Set(repos.map((repo) => `--from ${team.name}/${printableLine(repo.name, 60)}`))]
  throw new KnosError(
    'not_shared',
    `${team.name} shows this wallet nothing of ${name ?? (marks ? 'this repo' : 'any repo')}.`,
    {
      hint:
        names.length > 0
          ? `A clone is known by its first commit or its origin. To name a repo: ${names.slice(0, 5).join(', ')}.`
          : `A member can share it with \`knos share . --with ${team.name}\`.`,
    },
  )
}

function doubtsHere(
  scope: Scope,
  id: string,
  cited: ReadonlyMap<string, readonly StoredEvidence[]>,
  seen: Set<string> = new Set(),
): Doubt[] {
  if (seen.has(id)) return []
  seen.add(id)
  return (cited.get(id) ?? []).flatMap((evidence) =>
    evidence.kind === 'fact'
      ? doubtsHere(scope, evidence.ref, cited, seen).map((doubt) => ({
          ...doubt,
          reason: `fact ${evidence.ref}, which it rests on, is stale`,
        }))
      : doubtsAboutCode(scope, evidence),
  )
}

function toRecord(
  { owner, name, repo, signed, evidence, disputedBy }: HubFact & { name: string },
  namesRepo: boolean,
): Fact {
  const { text, kind, about, key, paths, approved } = signed.fact
  const { id, source } = factAnswer(owner, signed.fact, { name })
  return {
    id,
    text,
    kind: FACT_KINDS.find((each) => each === kind) ?? 'fact',
    ...(about && { about }),
    ...(key && { key }),
    paths,
    evidence: evidence.map(({ kind, ref }) => ({ kind, ref })),
    author: source.author ?? name,
    at: isoTime(signed.fact.at),
    status: 'current',
    retirements: [],
    approved,
    personal: false,
    unread: false,
    conflictsWith: disputedBy,
    owner,
    ...(namesRepo && { repo }),
    ...(disputedBy.length > 0 && { disputedBy }),
  }
}
