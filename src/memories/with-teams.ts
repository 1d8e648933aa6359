import type { LocalContext } from '../access/admit'
import { secretFinder } from '../access/seen-secrets'
import type { View } from '../access/view'
import { localView } from '../access/view'
import { toHeld } from '../claims/standing'
import { teamClaims } from '../claims/team-claims'
import { holdsPath, overlaps } from '../claims/work'
import { errorCode, KnosError, toKnosError } from '../errors'
import { marksOf } from '../facts/marks'
import { LIMITS } from '../limits'
import type { Checkout } from '../project/project'
import { askTimeoutOf, unaskedTimeoutOf } from '../remote/ask-timeout'
import { requireNotResting } from '../remote/in-time'
import type { Answer, Held, Reply } from '../reply'
import { everyAnswer, keepAnswers, notShared, replyWith, withAnswers } from '../reply'
import { locateRepo } from '../repo/find-repo'
import { toAnswer } from '../search/answer'
import type { Description } from '../search/describe'
import type { RoutedFile } from '../search/route'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { sharesRepo } from '../sharing/teams/team-cache'
import { placeOf } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { judgedCheckout } from '../sources/refresh'
import { listShares } from '../store/access/shares'
import type { Claim } from '../store/memory/claims'
import { asVisible } from '../store/memory/claims'
import { seesPath } from '../store/memory/code-map'
import { mayName } from '../store/memory/gate'
import { commitPassages, passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import type { HubQuery, TeamReply } from '../team/ask-hub'
import { isStale } from '../team/is-stale'
import { oneLine } from '../text/phrases'
import type { Memory, NamedMemory, Query } from './memory'
import { mergeWithTeams } from './merge-with-teams'
import { isPrivateQuestion } from './private-question'

/** Some of a hub's answers are the reader's own, or in their clone. */
const SPARE_FACTOR = 2

/** The checkout that a question is asked in, with what its reader sees there. */
type Here = { checkout: Checkout; view: View }

/** Returns a local reply together with the answers of each team that shares this repo. A team that fails costs one line. */
export async function withTeams<Result extends Reply>(
  context: LocalContext,
  checkout: Checkout,
  teams: readonly Team[],
  query: Query<Result>,
  local: Result | Reply,
): Promise<Result | Reply> {
  const { machine } = context
  const here = { checkout, view: localView(context, checkout) }
  const isSettled = local.status === 'withheld' || (query.tool === 'read' && local.status === 'answered')
  if (isSettled) return local
  const timeout = unaskedTimeoutOf(machine.env)
  const asked = teams
    .filter(({ muted }) => !muted)
    .map(async (team): Promise<Reply[]> => {
      const marks = await cloneMarks(machine, team, checkout.repo).catch((): string[] => [])
      const isShared = (): boolean => sharesRepo(machine, team, marks)
      const wasShared =
        isShared() ||
        listShares(checkout.access, { reader: team.address }).some(({ state }) => state === 'active')
      if ((!wasShared && !isStale(machine, team)) || (await isPrivateQuestion(query, checkout))) return []
      try {
        requireNotResting(machine, team.address)
        const [{ hubInTime }, { askHub }, { refreshGiven }] = await Promise.all([
          import('../remote/hub/hub-in-time'),
          import('../team/ask-hub'),
          import('../team/refresh-given'),
        ])
        return await hubInTime(machine, team, timeout, async (signal) => {
          if (!wasShared) await refreshGiven(machine, team, { signal })
          // A question about any other repo does not leave this machine.
          if (!wasShared && !isShared()) return []
          return [asSeenHere(here, await askHub(machine, team, { marks }, widened(query), signal))]
        })
      } catch (error) {
        return wasShared ? [leftOut(team, error)] : []
      }
    })
  const replies = (await Promise.all(asked)).flat()
  return withTeamClaims(
    here,
    query,
    mergeWithTeams(query, local, replies, (answer) => isKnownHere(here.view.scope, answer)),
  )
}

export type TeamChoice = { repo?: string | undefined; isNamed: boolean }

/** Returns the memories of teams that were asked by name, or by somebody who stands in no repo. */
export function teamMemories(
  context: LocalContext,
  teams: readonly Team[],
  choice: TeamChoice,
): NamedMemory[] {
  const asked = teams.filter(({ muted }) => choice.isNamed || !muted)
  if (asked.length > 0) return asked.map((team) => ({ memory: teamMemory(context, team, choice) }))
  throw new KnosError('not_a_repo', 'There is no repo here, and every team is muted.', {
    hint: 'Name a team in `from`, or run `knos team unmute`.',
  })
}

function teamMemory(context: LocalContext, team: Team, { repo: name, isNamed }: TeamChoice): Memory {
  const { machine, cwd, projects } = context
  return {
    async answer(query): Promise<Reply> {
      const repo = locateRepo(machine, cwd)
      const checkout = repo && projects.existing(repo) && (await judgedCheckout(context))
      if (await isPrivateQuestion(query, checkout))
        return replyWith(
          [],
          `The question holds a credential or names a private path, so it was not sent to ${team.name}.`,
        )
      try {
        const [{ hubInTime }, { askHub }] = await Promise.all([
          import('../remote/hub/hub-in-time'),
          import('../team/ask-hub'),
        ])
        const marks = repo && name === undefined ? await cloneMarks(machine, team, repo) : []
        const isHere = sharesRepo(machine, team, marks)
        const ask = (signal?: AbortSignal): Promise<TeamReply> =>
          askHub(machine, team, isHere ? { marks } : { name }, query, signal)
        if (!isNamed) requireNotResting(machine, team.address)
        const { own: _, ...reply } = await (isNamed
          ? ask()
          : hubInTime(machine, team, askTimeoutOf(machine.env), ask))
        return checkout ? lessPrivate({ checkout, view: localView(context, checkout) }, reply) : reply
      } catch (error) {
        if (errorCode(error) === 'not_member') return notShared()
        if (errorCode(error) === 'hub_refused') throw error
        return leftOut(team, error)
      }
    },
  }
}

function widened<Result extends Reply>(query: Query<Result>): HubQuery {
  const limit = Math.min(Number(query.extra?.limit) * SPARE_FACTOR, LIMITS.results)
  return { ...query, extra: query.tool === 'search' ? { ...query.extra, limit } : query.extra }
}

function leftOut({ name }: Team, thrown: unknown): Reply {
  const message = `Nothing from ${name} is in this: ${oneLine(toKnosError(thrown).message, 300)}`
  return { status: 'unreachable', answers: [], held: [], message, unanswered: [name] }
}

/** This machine's own slice may be behind its memory, so only what the memory still shows is taken from it. */
function asSeenHere(here: Here, { own, ...reply }: TeamReply): Reply {
  const { scope } = here.view
  const place = placeOf(here.checkout)
  const idHere = (id: string): string => (own.get(id)?.place === place ? (own.get(id)?.id ?? id) : id)
  const answers = keepAnswers(reply.answers, (answer) => {
    const marks = {
      ...(answer.conflictsWith && { conflictsWith: answer.conflictsWith.map(idHere) }),
      ...(answer.disputedBy && { disputedBy: answer.disputedBy.map(idHere) }),
    }
    if (own.get(answer.id)?.place !== place) return { ...answer, ...marks }
    if (answer.source.kind !== 'fact') return isKnownHere(scope, answer) ? answer : undefined
    const passage = passageById(scope, idHere(answer.id))
    return passage && { ...toAnswer(scope, passage), ...marksOf(scope, passage), ...marks }
  })
  return lessPrivate(here, { ...reply, answers })
}

/** A teammate's copy must not be an agent's way around this machine's private rules. */
function lessPrivate({ checkout, view: { scope } }: Here, reply: Reply): Reply {
  if (scope.reader === 'owner') return reply
  const repeatsSecret = secretFinder(checkout)
  const isShown = (path: string): boolean => mayName(scope, path.replace(/\/$/, ''))
  const answers = keepAnswers(reply.answers, (answer) => {
    const words = [answer.text, answer.staleReason, ...(answer.evidence ?? []).map(({ ref }) => ref)].join(
      '\n',
    )
    return answer.paths.every(isShown) && !scope.namesMarkedPath?.(words) && !repeatsSecret?.(words)
      ? answer
      : undefined
  })
  const { thing, contents, imports, importers, files } = reply as Partial<Description> & {
    files?: RoutedFile[]
  }
  if ((answers.length === 0 && reply.answers.length > 0) || (thing?.path && !isShown(thing.path)))
    return { ...replyWith([], 'Nothing in memory answers that.'), receipts: reply.receipts }
  const lists = Object.entries({ contents, imports, importers }).flatMap(([name, paths]) =>
    paths ? [[name, paths.filter(isShown)]] : [],
  )
  const routed = files?.filter(({ path, reason }) => isShown(path) && !scope.namesMarkedPath?.(reason))
  return { ...reply, answers, ...Object.fromEntries(lists), ...(routed && { files: routed }) }
}

/** What the reader's clone has is answered from that, which is more current and knows what they have forgotten. */
function isKnownHere(scope: Scope, { source: { kind, ref }, paths }: Answer): boolean {
  if (kind === 'commit') return commitPassages(scope, ref, { archived: true }).length > 0
  return (kind === 'file' || kind === 'symbol') && paths.some((path) => seesPath(scope, path))
}

/** A teammate's claim marks an answer, and never withholds it. */
function withTeamClaims<Result extends Reply>(
  { checkout, view }: Here,
  query: Query<Result>,
  reply: Result | Reply,
): Result | Reply {
  const claims = asVisible(view.scope, teamClaims(checkout.machine, checkout.repo))
  if (claims.length === 0 || reply.status !== 'answered') return reply
  const holderOfAny = (paths: readonly string[]): Claim | undefined =>
    claims.find((claim) => paths.some((path) => holdsPath(claim, path)))
  const touched = new Set(everyAnswer(reply.answers).flatMap(({ paths }) => holderOfAny(paths) ?? []))
  const { thing, holders = [] } = reply as Partial<Description> & { holders?: Held[] }
  const onThing = claims.filter((claim) => thing?.path !== undefined && overlaps(claim, [thing.path]))
  return {
    ...withAnswers(reply, (answer) => {
      const claim = answer.heldBy ? undefined : holderOfAny(answer.paths)
      return claim ? { ...answer, heldBy: claim.holder.name } : answer
    }),
    held: [...reply.held, ...[...touched].map(toHeld)],
    ...(query.tool === 'about' && { holders: [...holders, ...onThing.map(toHeld)] }),
  }
}
