import type { LocalContext } from '../access/admit'
import { authorOf } from '../access/caller'
import { unknownId } from '../access/unknown-id'
import { KnosError } from '../errors'
import { checkLimit, LIMITS } from '../limits'
import { findCredentials } from '../secrets/find-credentials'
import { passageById } from '../store/memory/read-passages'
import type { FactToDraft } from './draft-fact'
import { draftFact } from './draft-fact'
import { personalFactsAlone } from './fact-store'
import type { Written } from './write-fact'
import { writeFact } from './write-fact'

export type LoneFact = Omit<FactToDraft, 'paths' | 'at'> & {
  supersedes: readonly string[]
  evidence: readonly string[]
}

/** Writes a personal fact where there is no repo. */
export async function rememberAlone(
  context: LocalContext,
  { supersedes: ids, evidence: urls, ...fact }: LoneFact,
): Promise<Written> {
  const { caller, machine } = context
  const areUrls = urls.every((url) => /^https?:\/\/\S+$/i.test(url) && url.length <= LIMITS.urlCharacters)
  if (!areUrls || (await findCredentials(urls.join('\n'))).length > 0)
    throw new KnosError(
      'bad_evidence',
      'With no repo, evidence can only be a URL with no credential in it.',
      { hint: 'Leave it out, or go to the repo that has it.' },
    )
  checkLimit('The fact', urls.length, LIMITS.evidence, 'pieces of evidence')
  const facts = await personalFactsAlone(context)
  const draft = await draftFact(facts.store, { ...fact, paths: [], at: machine.now() })
  return facts.write((writer) => {
    const scope = facts.scope()
    const supersedes = ids.map((id) => {
      const old = passageById(scope, id, { kinds: ['fact'] })
      if (!old) throw unknownId()
      return old
    })
    const evidence = urls.map((ref) => ({ kind: 'url' as const, ref }))
    return writeFact(writer, {
      draft,
      evidence,
      author: authorOf(caller),
      scope,
      supersedes,
      agentsScope: caller.kind === 'owner' ? facts.scope('agent') : undefined,
    })
  })
}
