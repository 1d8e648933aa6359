import type { Admitted, LocalContext } from '../access/admit'
import { standsBelow, standsIn } from '../access/in-workspace'
import { workspaceFor } from '../access/workspace-scopes'
import { checkOverrideReason } from '../claims/override-reason'
import { checkLimit, LIMITS } from '../limits'
import type { Checkout } from '../project/project'
import { withJoinedFolders } from '../remote/joined-folders'
import type { Giver } from '../remote/owner-notes'
import type { Reply } from '../reply'
import { locateRepo, realPath } from '../repo/find-repo'
import { teamsIfReadable } from '../sharing/teams/team-records'
import { checkoutToRead } from '../sources/refresh'
import { askMemories } from './ask-memories'
import { localMemory } from './local'
import type { Memory, Query, ReadRoute } from './memory'

/** Returns the reply to a query from the memories that it is meant for. Every reading action passes through here. */
export async function recall<Result extends Reply>(
  context: Admitted,
  query: Query<Result> & ReadRoute,
): Promise<Result | Reply> {
  const { onBehalfOf, from, override } = query
  checkOverrideReason(override)
  checkLimit('The name', Math.max(onBehalfOf?.length ?? 0, from?.length ?? 0), LIMITS.nameCharacters)
  // What involves somebody else loads on demand, so that a local question never loads viem.
  if (!isLocal(context))
    return askMemories(await (await import('./choose-for-teammate')).chooseForTeammate(context, query), query)
  if (onBehalfOf !== undefined || from !== undefined)
    return askMemories(await (await import('./choose-shared')).chooseShared(context, query), query)
  const giver =
    query.tool === 'read' && (await import('../remote/owner-notes')).giverOf(context.machine, query.subject)
  if (giver) return readGiven(context, query, giver)
  const { machine, cwd } = context
  const below = locateRepo(machine, cwd) ? [] : standsBelow(context)
  if (below.length > 0)
    return (await import('./workspace')).workspaceMemory(below, undefined, cwd).answer(query)
  const teams = teamsIfReadable(machine)
  if (teams.length > 0 && !locateRepo(machine, cwd) && realPath(cwd))
    return askMemories((await import('./with-teams')).teamMemories(context, teams, { isNamed: false }), query)
  const checkout = await checkoutToRead(context)
  const local = await (await memoryAt(context, checkout)).answer(query)
  const reply =
    teams.length > 0
      ? await (await import('./with-teams')).withTeams(context, checkout, teams, query, local)
      : local
  return withJoinedFolders(machine, reply)
}

async function memoryAt(context: LocalContext, checkout: Checkout): Promise<Memory> {
  const workspace = workspaceFor(context, checkout)
  if (!workspace || workspace.members.length < 2) return localMemory(context, checkout)
  return (await import('./workspace')).workspaceMemory(
    standsIn(context, workspace),
    { context, checkout },
    context.cwd,
  )
}

/** Reads an id that a joined owner gave. This repo goes first, so that no owner can stand in for one of its passages. */
async function readGiven<Result extends Reply>(
  context: LocalContext,
  query: Query<Result>,
  giver: Giver,
): Promise<Result | Reply> {
  const repo = locateRepo(context.machine, context.cwd)
  const checkout = repo && context.projects.existing(repo)
  const own = checkout && (await localMemory(context, checkout).answer(query))
  if (own && own.status !== 'nothing') return own
  return askMemories(await (await import('./choose-shared')).giverMemories(context.machine, giver), query)
}

function isLocal(context: Admitted): context is LocalContext {
  return context.caller.kind !== 'teammate'
}
