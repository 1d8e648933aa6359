import type { LocalContext } from '../access/admit'
import { localView } from '../access/view'
import { errorCode, KnosError, toKnosError } from '../errors'
import { LIMITS } from '../limits'
import type { Checkout } from '../project/project'
import { askTimeoutOf, unaskedTimeoutOf } from '../remote/ask-timeout'
import { requireNotResting } from '../remote/in-time'
import type { Reply } from '../reply'
import { notShared, replyWith } from '../reply'
import { locateRepo } from '../repo/find-repo'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { sharesRepo } from '../sharing/teams/team-cache'
import type { Team } from '../sharing/teams/team-records'
import { judgedCheckout } from '../sources/refresh'
import { listShares } from '../store/access/shares'
import type { HubQuery, TeamReply } from '../team/ask-hub'
import { isStale } from '../team/is-stale'
import { oneLine } from '../text/phrases'
import type { Here } from './as-seen-here'
import { asSeenHere, isKnownHere, lessPrivate, withTeamClaims } from './as-seen-here'
import type { Memory, NamedMemory, Query } from './memory'
import { mergeWithTeams } from './merge-with-teams'
import { isPrivateQuestion } from './private-question'

/** Some of a hub's answers are the reader's own, or in their clone. */
const SPARE_FACTOR = 2

/** Returns a local reply together with the answers of each team that shares this repo. A team that fails costs one line. */
export async function withTeams<Result extends Reply>(
  context: LocalContext,
  checkout: Checkout,
  teams: readonly Team[],
  query: Query<Result>,
  local: Result | Reply,
): Promise<Result | Reply> {
  const here = { checkout, view: localView(context, checkout) }
  const isSettled = local.status === 'withheld' || (query.tool === 'read' && local.status === 'answered')
  if (isSettled) return local
  const asked = teams.filter(({ muted }) => !muted).map((team) => askUnprompted(here, team, query))
  const replies = (await Promise.all(asked)).filter((reply) => reply !== undefined)
  return withTeamClaims(
    here,
    query,
    mergeWithTeams(query, local, replies, (answer) => isKnownHere(here.view.scope, answer)),
  )
}

/** Returns a team's reply, if it shares this repo and the question may leave the machine. */
async function askUnprompted<Result extends Reply>(
  here: Here,
  team: Team,
  query: Query<Result>,
): Promise<Reply | undefined> {
  const { checkout } = here
  const { machine, access, repo } = checkout
  const marks = await cloneMarks(machine, team, repo).catch((): string[] => [])
  const isShared = (): boolean => sharesRepo(machine, team, marks)
  const wasShared =
    isShared() || listShares(access, { reader: team.address }).some(({ state }) => state === 'active')
  try {
    if ((!wasShared && !isStale(machine, team)) || (await isPrivateQuestion(query, checkout)))
      return undefined
    requireNotResting(machine, team.address)
    const [{ hubInTime }, { askHub }, { refreshGiven }] = await Promise.all([
      import('../remote/hub/hub-in-time'),
      import('../team/ask-hub'),
      import('../team/refresh-given'),
    ])
    return await hubInTime(machine, team, unaskedTimeoutOf(machine.env), async (signal) => {
      if (!wasShared) await refreshGiven(machine, team, { signal })
      // A question about any other repo does not leave this machine.
      if (!wasShared && !isShared()) return undefined
      return asSeenHere(here, await askHub(machine, team, { marks }, widened(query), signal))
    })
  } catch (error) {
    return wasShared ? leftOut(team, error) : undefined
  }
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
