import { holderOf, type LocalCaller } from '../access/caller'
import { secretFinder } from '../access/seen-secrets'
import { currentRules } from '../access/sorting'
import type { Project } from '../project/project'
import type { News, Override } from '../reply'
import { takeUntoldOverrides } from '../store/memory/claims'

/** Returns the overrides of the caller's claims that it has not heard of. Each is returned once, so put it in a reply. */
export async function takeNews(project: Project, caller: LocalCaller): Promise<News> {
  const untold = takeUntoldOverrides(project.store, holderOf(caller).id)
  if (untold.length === 0) return {}
  const { findCredentials } = await import('../secrets/find-credentials')
  const isPrivate = async (reason: string): Promise<boolean> =>
    caller.kind !== 'owner' &&
    (currentRules(project).namesMarkedPath?.(reason) ||
      secretFinder(project)?.(reason) ||
      (await findCredentials(reason)).length > 0)
  const overrides = untold.map(
    async ({ reason, ...override }): Promise<Override> =>
      reason && !(await isPrivate(reason)) ? { ...override, reason } : override,
  )
  return { overrides: await Promise.all(overrides) }
}
