import { KnosError } from '../errors'
import type { Checkout } from '../project/project'
import type { Workspace } from '../project/workspaces'
import { workspaceAbove } from '../project/workspaces'
import type { Repo } from '../repo/find-repo'
import { locateRepo, realPath } from '../repo/find-repo'
import { pathAsWritten } from '../repo/paths'
import { latestExchangeAt } from '../store/memory/histories'
import { passagesNamed } from '../store/memory/read-passages'
import { leftToJudge } from '../store/memory/unjudged'
import type { LocalContext } from './admit'
import { localView } from './view'
import { workspaceFor } from './workspace-scopes'

/** A checkout, with the context of somebody who stands at its top. */
export type Stand = { context: LocalContext; checkout: Checkout }

/** Returns the checkouts of a workspace that are on the disk. */
export function standsIn(context: LocalContext, { members }: Workspace): Stand[] {
  return members.flatMap(({ repo }) =>
    repo ? [{ context: { ...context, cwd: repo.root }, checkout: context.projects.checkout(repo) }] : [],
  )
}

/** Returns the checkouts below a context that stands in the folder above a workspace; otherwise none. */
export function standsBelow(context: LocalContext): Stand[] {
  const workspace = workspaceAbove(context.machine, context.cwd)
  return workspace ? standsIn(context, workspace) : []
}

/** Returns the other checkouts of a checkout's workspace. */
export function standsBeside(context: LocalContext, checkout: Checkout): Stand[] {
  const workspace = workspaceFor(context, checkout)
  return workspace
    ? standsIn(context, workspace).filter((stand) => stand.checkout.folder !== checkout.folder)
    : []
}

/** Returns the repos with the one that an agent last worked in first. */
export function byLatestSession(stands: readonly Stand[]): Stand[] {
  const when = ({ checkout }: Stand): number => latestExchangeAt(checkout.store) ?? 0
  return stands.toSorted((a, b) => when(b) - when(a))
}

/** Returns a path as one repo of a workspace has it, if it was typed as `api/src`, `../api/src` or in full. */
export function pathInMember(repo: Repo, from: string, typed: string): string | undefined {
  const [first, ...rest] = typed.trim().split(/[\\/]/)
  return first === repo.name ? rest.join('/') || '.' : pathAsWritten(repo, realPath(from) ?? from, typed)
}

/**
 * Returns the one repo that some paths are in, for a context above a workspace, with the paths as that repo has
 * them. Undefined anywhere else, and with no paths. Throws if they are not all in one.
 */
export function standFor(
  context: LocalContext,
  typed: readonly string[],
): { context: LocalContext; inside: (path: string) => string } | undefined {
  const stands = typed.length > 0 ? standsBelow(context) : []
  if (stands.length === 0) return undefined
  const stand = stands.find(({ checkout }) =>
    typed.every((path) => pathInMember(checkout.repo, context.cwd, path) !== undefined),
  )
  if (stand)
    return {
      context: stand.context,
      inside: (path) => pathInMember(stand.checkout.repo, context.cwd, path) ?? path,
    }
  throw new KnosError('outside_repo', 'The paths must all be in one repo of the workspace.', {
    hint: `Start each with the same one of: ${stands.map(({ checkout }) => `${checkout.repo.name}/`).join(', ')}.`,
  })
}

/** Returns where to act on an id: in the repo of the caller's workspace that has it, or else where they stand. */
export function standWith(context: LocalContext, id: string): LocalContext {
  const { machine, cwd, projects } = context
  const repo = locateRepo(machine, cwd)
  const checkout = repo && projects.existing(repo)
  const beside = checkout ? standsBeside(context, checkout) : []
  const stands = checkout && beside.length > 0 ? [{ context, checkout }, ...beside] : standsBelow(context)
  return (standHolding(stands, id) ?? stands[0])?.context ?? context
}

/** Returns the first of some repos in which the caller sees this id. */
export function standHolding(stands: readonly Stand[], id: string): Stand | undefined {
  return stands.find(({ context, checkout }) => {
    const filter = { archived: context.caller.kind === 'owner' }
    return (
      !leftToJudge(checkout.store) &&
      passagesNamed(localView(context, checkout).scope, id.trim().toLowerCase(), filter).length > 0
    )
  })
}
