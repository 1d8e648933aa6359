import { createRules } from '../access/rules'
import { secretFinder } from '../access/seen-secrets'
import { currentRules } from '../access/sorting'
import type { Project } from '../project/project'
import { PUBLIC } from '../store/memory/privacy'
import type { Query } from './memory'

/** A bare word is no path, though a default rule may match it, as with "credentials". */
const PATH_LIKE = /[\w@~.-]*[./\\][\w@~./\\-]*\w/g

/** Returns whether a question holds a credential or names a private path, and so is for this machine alone. */
export async function isPrivateQuestion(
  { subject, also = [], narrowing }: Pick<Query, 'subject' | 'also' | 'narrowing'>,
  project: Project | undefined,
): Promise<boolean> {
  const text = [subject, ...also, narrowing?.path ?? ''].join('\n')
  const rules = project
    ? currentRules(project)
    : createRules({ patterns: [], followed: [], allowed: [], outer: [] })
  // `about` and `read` take a bare folder's name as a path.
  const named = [
    ...(text.match(PATH_LIKE) ?? []).map((path) => path.replaceAll('\\', '/').replace(/^(\.\/)+/, '')),
    narrowing?.path ?? '.',
  ]
  if (
    named.some((path) => rules.path(path) !== PUBLIC) ||
    rules.markedAs(subject) ||
    rules.namesMarkedPath?.(text)
  )
    return true
  if (project && secretFinder(project)?.(text)) return true
  const { findCredentials } = await import('../secrets/find-credentials')
  return (await findCredentials(text)).length > 0
}
