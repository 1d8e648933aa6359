import type { Context } from '../access/context'
import { pathIfAny } from '../access/typed-path'
import { readingFor } from '../access/view'
import { KnosError } from '../errors'
import { checkLimit, LIMITS, requireText } from '../limits'
import type { Workspace } from '../project/projects'
import { findCredentials } from '../secrets/find-credentials'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { readSources } from '../sources/refresh'
import { type Cited, cite } from './evidence'

/** Returns what each typed reference names, in the repo as it is now. Throws if the caller cannot see one. */
export async function citeAll(
  context: Context,
  workspace: Workspace,
  references: readonly string[],
): Promise<Cited[]> {
  if (references.length === 0) return []
  checkLimit('The fact', references.length, LIMITS.evidence, 'pieces of evidence')
  const typed = references.map((each) =>
    requireText('The evidence', each, LIMITS.urlCharacters, 'src/a.ts:10-20'),
  )
  if ((await findCredentials(typed.join('\n'))).length > 0)
    throw new KnosError('bad_evidence', 'The evidence holds a credential, so nothing was written.', {
      hint: 'Take the password or token out of the URL.',
    })
  // To the end, whenever it last looked: the caller may have written the cited code a moment ago.
  await readSources(context, workspace, LOCAL_SOURCES)
  const { scopes } = readingFor(context, workspace)
  return typed.map((each) =>
    cite(each, { scopes, toPath: (name) => pathIfAny(context, workspace.repo, name) }),
  )
}
