import { admit, LOCAL_CALLERS } from '../access/admit'
import { authorOf } from '../access/caller'
import type { Context } from '../access/context'
import { standsBeside, standWith } from '../access/in-workspace'
import { ownerScope, withoutHeld } from '../access/scopes'
import { unknownId } from '../access/unknown-id'
import { localView, scopesOf } from '../access/view'
import { heldError } from '../claims/held-error'
import { takeNews } from '../claims/news'
import { standingOf } from '../claims/standing'
import { KnosError } from '../errors'
import { storeUnder } from '../facts/fact-store'
import { checkLimit, LIMITS } from '../limits'
import type { News } from '../reply'
import { judgedCheckout } from '../sources/refresh'
import { copiesOfTurn } from '../store/memory/across-repos'

import { archivePassage, whyForgotten } from '../store/memory/archive'
import { passageById, passagesNamed } from '../store/memory/read-passages'

export type ForgetParameters = { id: string; reason?: string | undefined }

export type ForgetResult = News & { id: string; status: 'archived' }

/** Takes a passage, or a commit by its sha, out of every answer, with a fact's earlier versions. Returns its id. */
export async function forget(asking: Context, { id, reason }: ForgetParameters): Promise<ForgetResult> {
  admit(asking, LOCAL_CALLERS, 'forget')
  const context = standWith(asking, id)
  checkLimit('The reason', reason?.length ?? 0, LIMITS.nameCharacters)
  const { caller, machine } = context
  const checkout = await judgedCheckout(context)
  const held =
    caller.kind === 'agent' ? standingOf(checkout, caller.agent).binding.flatMap(({ paths }) => paths) : []
  const scopes = scopesOf(localView(context, checkout))
  const wanted = id.trim().toLowerCase()
  // The owner can also forget a superseded fact, which a reader who cannot see its successor is still given.
  const filter = { archived: caller.kind === 'owner' }
  for (const scope of scopes) {
    const [first, ...rest] = passagesNamed(scope, wanted, filter)
    if (!first) continue
    if (!passageById(withoutHeld(scope, held), first.id, filter)) throw heldError(wanted)
    const store = storeUnder(context, checkout, scope)
    const why = { at: machine.now(), author: authorOf(caller), reason }
    store.write(() => {
      const left = [first, ...rest].filter((passage) => !whyForgotten(store, passage.id))
      if (left.length === 0)
        throw new KnosError('unknown_id', `${wanted} is archived already.`, {
          hint: `Run \`knos facts restore ${first.id}\` to bring it back.`,
        })
      for (const passage of left) archivePassage(store, passage.id, { ...why, alongWith: first.id })
    })
    for (const { checkout: other } of standsBeside(context, checkout))
      for (const copy of copiesOfTurn(ownerScope(other), first)) archivePassage(other.store, copy.id, why)
    return { id: first.id, status: 'archived', ...(await takeNews(checkout, caller)) }
  }
  throw unknownId()
}
