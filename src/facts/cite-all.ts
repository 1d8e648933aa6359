import type { LocalContext } from '../access/admit'
import { pathIfAny } from '../access/typed-path'
import { localView } from '../access/view'
import { KnosError } from '../errors'
import { checkLimit, LIMITS, requireText } from '../limits'
import type { Checkout } from '../project/project'
import { findCredentials } from '../secrets/find-credentials'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { readSources } from '../sources/refresh'
import { type Cited, cite } from './evidence'

/** Returns what each typed reference names, in the repo as it is now. Throws if the caller cannot see one. */
export async function citeAll(
  context: LocalContext,
  checkout: Checkout,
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
  await readSources(context, checkout, LOCAL_SOURCES)
  const view = localView(context, checkout)
  return typed.map((each) => cite(each, { view, toPath: (name) => pathIfAny(context, checkout.repo, name) }))
}
