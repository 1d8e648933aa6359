import { checkoutOf, type LocalContext, requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { byLatestSession, standsBelow, standsBeside } from '../access/in-workspace'
import { workspaceFor } from '../access/workspace-scopes'
import { KnosError } from '../errors'
import { joinedFolders } from '../remote/joined-folders'
import { locateRepo } from '../repo/find-repo'
import { teamsIfReadable } from '../sharing/teams/team-records'

export type Whereabouts = {
  /** The name of the repo that the page acts on. */
  repo: string
  workspace: string | undefined
  /** The names that it can choose among, its own included. */
  repos: string[]
  /** The teams and joined owners that can be asked by name. */
  others: string[]
}

/** Returns where the viewer opens: in the folder above a workspace, in the repo that an agent last worked in. */
export function atStart(context: LocalContext): LocalContext {
  const below = locateRepo(context.machine, context.cwd) ? [] : standsBelow(context)
  return byLatestSession(below)[0]?.context ?? context
}

/** Returns the context for a repo of the viewer's workspace. A name is only looked up, and never read as a path. */
export function inRepo(context: Context, name: string | undefined): Context {
  requireOwner(context, 'choose a repo')
  const root = name === undefined ? context.cwd : rootsByName(context).get(name)
  if (root !== undefined) return { ...context, cwd: root }
  throw new KnosError('unknown_repo', 'The workspace has no repo of that name.', {
    hint: 'Open the link that `knos view` printed.',
  })
}

export async function whereabouts(context: Context): Promise<Whereabouts> {
  requireOwner(context, 'list the repos')
  const { machine } = context
  const checkout = checkoutOf(context)
  const roots = [...rootsByName(context)]
  return {
    repo: roots.find(([, root]) => root === checkout.repo.root)?.[0] ?? checkout.repo.name,
    workspace: workspaceFor(context, checkout)?.name,
    repos: roots.map(([name]) => name),
    others: [
      ...teamsIfReadable(machine).map(({ name }) => name),
      ...joinedFolders(machine).map(({ from }) => from),
    ],
  }
}

function rootsByName(context: LocalContext): Map<string, string> {
  const own = checkoutOf(context)
  const all = [own, ...standsBeside(context, own).map(({ checkout }) => checkout)]
  const roots = new Map<string, string>()
  for (const { repo } of all.sort((a, b) => a.repo.root.localeCompare(b.repo.root))) {
    // Repos in two folders can have one name.
    const namesakes = all.filter((other) => other.repo.name === repo.name).map((other) => other.repo)
    const place = namesakes.indexOf(repo)
    roots.set(place === 0 ? repo.name : `${repo.name} (${place + 1})`, repo.root)
  }
  return roots
}
