import { admit, LOCAL_CALLERS } from '../../access/admit'
import { holderOf } from '../../access/caller'
import type { Context } from '../../access/context'
import { personalScopeAlone } from '../../access/scopes'
import { localView } from '../../access/view'
import { catchUpForBrief } from '../../brief/catch-up'
import { type Brief, composeBrief } from '../../brief/compose-brief'
import { HOOK_CEILING } from '../../brief/sections'
import { teamBrief } from '../../brief/team-brief'
import { lessUnreadSecrets } from '../../brief/unread-secrets'
import { briefWithoutMemory } from '../../brief/without-memory'
import { describeWorkspace, latestRepoBelow } from '../../brief/workspace-brief'
import { lookAtWorktree } from '../../brief/worktree'
import { takeNews } from '../../claims/news'
import { standingOf } from '../../claims/standing'
import { KnosError } from '../../errors'
import type { Machine } from '../../machine'
import { joinedWithoutRepo } from '../../remote/joined-folders'
import type { News } from '../../reply'
import type { Repo } from '../../repo/find-repo'
import { locateRepo } from '../../repo/find-repo'
import { teamsIfReadable } from '../../sharing/teams/team-records'
import { wasRead } from '../../sources/catch-up'
import { judgedCheckout, refresh } from '../../sources/refresh'
import { leftToJudge } from '../../store/memory/unjudged'
import { grouped } from '../../text/phrases'

export type BriefParameters = {
  /** The most tokens that the text may take; by default 1,000, and the instructions on top. */
  budget?: number | undefined
  /** For the person: just what the next agent will start with. Looking changes nothing, and asks no hub. */
  asAgent?: boolean | undefined
}

const LARGEST_BUDGET = 100_000
/** It holds no claim, so there is no news for a look to use up. */
const NEXT_AGENT = { kind: 'agent', agent: { id: 'the next agent', name: 'the next agent' } } as const

/** Returns what a new agent should know: where work stopped, what was learned, and who holds what. */
export async function brief(
  given: Context,
  { budget, asAgent }: BriefParameters = {},
): Promise<Brief & News> {
  admit(given, LOCAL_CALLERS, 'be briefed')
  const asking = asAgent ? { ...given, caller: NEXT_AGENT } : given
  if (budget !== undefined && (!Number.isInteger(budget) || budget < 1 || budget > LARGEST_BUDGET))
    throw new KnosError(
      'bad_budget',
      `The budget must be a whole number of tokens from 1 to ${grouped(LARGEST_BUDGET)}.`,
      { hint: 'Leave it out to get 1,000.' },
    )
  const below = locateRepo(asking.machine, asking.cwd) ? undefined : latestRepoBelow(asking)
  const context = below ? { ...asking, cwd: below.root } : asking
  const joined = joinedWithoutRepo(context)
  const { machine, projects, caller } = context
  if (joined) {
    if (!asAgent) await refreshForBrief(machine)
    const store = projects.existingPersonal()
    const personal = store && !leftToJudge(store) ? personalScopeAlone(store, caller.kind) : undefined
    return briefWithoutMemory({
      hasRepo: false,
      joined,
      team: await teamBrief(machine, undefined),
      personal,
      budget,
    })
  }
  const checkout = await judgedCheckout(context)
  // A brief does not wait for a repo's first reading.
  if (wasRead(checkout)) await refresh(context, checkout)
  const [worktree, { knowsMoves, isBehind }] = await Promise.all([
    lookAtWorktree(checkout.repo),
    catchUpForBrief(context, checkout, 'asked'),
    asAgent || refreshForBrief(machine, checkout.repo),
  ])
  const listed = knowsMoves ? worktree.uncommitted : []
  const uncommitted = context.caller.kind === 'owner' ? listed : await lessUnreadSecrets(checkout, listed)
  const standing = standingOf(checkout, holderOf(context.caller))
  const composed = composeBrief(checkout, localView(context, checkout), {
    standing,
    isBehind,
    worktree: { ...worktree, uncommitted },
    team: await teamBrief(machine, checkout.repo),
    workspace: describeWorkspace(context, checkout, below ? asking.cwd : checkout.repo.root),
    budget,
    ceiling: asAgent ? HOOK_CEILING : undefined,
  })
  return { ...composed, ...(await takeNews(checkout, context.caller)) }
}

/** Unlike a hook, a brief that is asked for may wait a moment for the hubs. If one fails, what it last gave stands. */
async function refreshForBrief(machine: Machine, repo?: Repo): Promise<void> {
  const teams = teamsIfReadable(machine).filter(({ muted }) => !muted)
  if (teams.length > 0)
    await (await import('../../team/refresh-briefly')).refreshBriefly(machine, teams, repo)
}
