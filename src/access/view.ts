import type { Checkout } from '../project/project'
import type { Repo } from '../repo/find-repo'
import { realPath } from '../repo/find-repo'
import type { Excerpt } from '../repo/line-log'
import { outsideRepo, pathAsWritten, resolveRepoPath } from '../repo/paths'
import type { Passage } from '../store/memory/passage'
import type { FolderGrant, Scope } from '../store/memory/scope'
import type { LocalContext } from './admit'
import type { Context } from './context'
import { teamRules } from './rules'
import { localScope, personalScope, teammateScope, underRules } from './scopes'
import { pathOf } from './typed-path'
import { openWorkspace, workspaceScope } from './workspace-scopes'

/** What one reader may look at, for the length of one reply. A query is given nothing else. */
export type View = {
  /** The project's passages. */
  scope: Scope
  /** The person's own facts, for a local reader who has any. */
  personal?: Scope | undefined
  /** The facts of the workspace that the project is in, if it has any. */
  workspace?: Scope | undefined
  /** What a search covers too: a workspace's other repos, or a hub's other slices. */
  others?: readonly Scope[]
  /** Returns the repo paths that the reader could mean by some text, likeliest first. */
  pathsMeant(typed: string): string[]
  /** Returns the one that they mean by a path. Throws if it is outside the repo. */
  pathMeant(typed: string): string
  /** Yields the visible commits that changed some lines, newest first. A memory with no git leaves it out. */
  commitsOnLines?: (excerpt: Excerpt) => AsyncIterable<Passage>
}

/** Returns every scope of a view. */
export function scopesOf({ scope, personal, workspace, others = [] }: View): Scope[] {
  return [scope, personal, workspace, ...others].filter((each) => each !== undefined)
}

/** Returns what the person or their agent may look at in a checkout. */
export function localView(context: LocalContext, checkout: Checkout): View {
  const { caller, projects } = context
  const { repo } = checkout
  const personal = projects.existingPersonal()
  const workspace = openWorkspace(context, checkout)
  const shared = workspace && projects.existingApart(workspace.name)
  const whole = localScope(checkout, caller.kind)
  const scope = workspace?.narrow(checkout, whole) ?? whole
  return {
    scope,
    workspace: shared && workspaceScope(workspace, checkout, shared, caller.kind),
    commitsOnLines: (excerpt) => askGit(repo, scope, excerpt),
    personal: personal && personalScope(checkout, personal, caller.kind),
    pathsMeant: (typed) =>
      startsOf(context, repo).flatMap((from) => resolveRepoPath(repo, from, typed) ?? []),
    pathMeant: (typed) => pathOf(context, repo, typed),
  }
}

/** Returns what some grants show. Paths are worked out without the disk, whose links and worktrees are not shared. */
export function grantedView(
  context: Context,
  checkout: Checkout,
  grants: readonly FolderGrant[],
  rules: readonly string[] = [],
): View {
  const { repo } = checkout
  const pathsMeant = (typed: string): string[] =>
    startsOf(context, repo).flatMap((from) => pathAsWritten(repo, from, typed) ?? [])
  const scope = rules.reduce(
    (shown, text) => underRules(shown, teamRules(text)),
    teammateScope(checkout, grants),
  )
  return {
    scope,
    commitsOnLines: (excerpt) => askGit(repo, scope, excerpt),
    pathsMeant,
    pathMeant(typed): string {
      const [path] = typed.trim() ? pathsMeant(typed) : []
      if (path === undefined) throw outsideRepo(repo, typed)
      return path
    },
  }
}

async function* askGit(repo: Repo, scope: Scope, excerpt: Excerpt): AsyncGenerator<Passage> {
  yield* (await import('./line-history')).commitsOnLines(repo, scope, excerpt)
}

/** A person types from where they stand, and an agent from the top. A teammate stands nowhere. */
function startsOf({ caller, cwd }: Context, { root }: Repo): string[] {
  if (caller.kind === 'teammate') return [root]
  const here = realPath(cwd) ?? cwd
  return [...new Set(caller.kind === 'owner' ? [here, root] : [root, here])]
}
