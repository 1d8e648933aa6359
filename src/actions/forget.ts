import { admit, checkoutOf, LOCAL_CALLERS } from '../access/admit'
import { authorOf } from '../access/caller'
import type { Context } from '../access/context'
import { withoutHeld } from '../access/scopes'
import { unknownId } from '../access/unknown-id'
import { localView, scopesOf } from '../access/view'
import { standingOf } from '../claims/standing'
import { KnosError } from '../errors'
import { storeUnder } from '../facts/fact-store'
import { checkLimit, LIMITS } from '../limits'
import { archivePassage } from '../store/memory/archive'
import { passageById } from '../store/memory/read-passages'

export type ForgetParameters = { id: string; reason?: string | undefined }

export type ForgetResult = { id: string; status: 'archived' }

/** Takes a passage out of every answer, and returns its id. `facts restore` brings it back. */
export async function forget(context: Context, { id, reason }: ForgetParameters): Promise<ForgetResult> {
  admit(context, LOCAL_CALLERS, 'forget')
  checkLimit('The reason', reason?.length ?? 0, LIMITS.nameCharacters)
  const { caller, machine } = context
  const checkout = checkoutOf(context)
  const held =
    caller.kind === 'agent' ? standingOf(checkout, caller.agent).binding.flatMap(({ paths }) => paths) : []
  const scopes = scopesOf(localView(context, checkout))
  const wanted = id.trim().toLowerCase()
  for (const scope of scopes) {
    const passage = passageById(withoutHeld(scope, held), wanted)
    if (!passage) continue
    archivePassage(storeUnder(context, checkout, scope), passage.id, {
      at: machine.now(),
      author: authorOf(context.caller),
      reason,
    })
    return { id: passage.id, status: 'archived' }
  }
  if (caller.kind === 'owner' && scopes.some((scope) => passageById(scope, wanted, { archived: true })))
    throw new KnosError('unknown_id', `${wanted} is archived already.`, {
      hint: `Run \`knos facts restore ${wanted}\` to bring it back.`,
    })
  throw unknownId()
}
