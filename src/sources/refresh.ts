import { readdirSync } from 'node:fs'
import type { Context } from '../access/context'
import { KnosError } from '../errors'
import type { Workspace } from '../project/projects'
import { findRepo } from '../repo/find-repo'
import type { FolderGrant } from '../store/memory/scope'
import { branchSource, catchUp, LOCAL_SOURCES, wasRead } from './catch-up'
import type { Source } from './source'

/** How long a question may spend catching up, once the repo has been read. */
const BUDGET_MS = 1500

const lastLook = new WeakMap<Workspace, { at: number; current: boolean }>()
const reading = new WeakMap<Workspace, Promise<unknown>>()

/** Returns the workspace to read from. Throws, and makes nothing, for a repo that has nothing in it. */
export async function workspaceToRead({ machine, cwd, stores }: Context): Promise<Workspace> {
  const repo = findRepo(machine, cwd)
  if (!stores.has(repo) && readdirSync(repo.root).length <= 1) {
    const { listTips } = await import('../repo/branches')
    if ((await listTips(repo)).length === 0)
      throw new KnosError('empty_repo', `${repo.name} has no commits or files yet.`, {
        hint: 'Add a file or make a commit, then try again.',
      })
  }
  return stores.workspace(repo)
}

/** Catches up with the repo, unless the context looked lately. Returns whether the memory is now current. */
export async function refresh(context: Context, workspace: Workspace): Promise<boolean> {
  const now = context.machine.now()
  const last = lastLook.get(workspace)
  if (last?.current && now - last.at < context.lookEvery) return true
  const current = await readSources(
    context,
    workspace,
    LOCAL_SOURCES,
    wasRead(workspace) ? BUDGET_MS : Infinity,
  )
  lastLook.set(workspace, { at: now, current })
  return current
}

/** Reads the branches behind these grants to their end: a teammate must not get what has left them. */
export async function refreshBranches(
  context: Context,
  workspace: Workspace,
  grants: readonly Pick<FolderGrant, 'branch'>[],
): Promise<void> {
  await readSources(context, workspace, [...new Set(grants.map(({ branch }) => branch))].map(branchSource))
}

/** Reads sources within a time budget, after any read that this process already has under way. */
export function readSources(
  { onProgress }: Context,
  workspace: Workspace,
  sources: readonly Source[],
  budget: number = Infinity,
): Promise<boolean> {
  const read = (): Promise<boolean> => {
    const deadline = performance.now() + budget
    const outOfTime = (): boolean => performance.now() > deadline
    return catchUp(workspace, sources, { onProgress, outOfTime, thorough: budget === Infinity })
  }
  const turn = (reading.get(workspace) ?? Promise.resolve()).then(read, read)
  reading.set(workspace, turn)
  return turn
}
