import { KnosError } from '../../errors'
import { type Cited, cite } from '../../facts/evidence'
import { checkLimit, LIMITS, requireText } from '../../limits'
import { findCredentials } from '../../secrets/find-credentials'
import { LOCAL_SOURCES } from '../../sources/catch-up'
import type { Workspace } from '../../store/workspace'
import type { Context } from '../context'
import { readingFor } from '../reading/reading'
import { readSources } from '../reading/refresh'
import { pathIfAny } from '../typed-path'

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
