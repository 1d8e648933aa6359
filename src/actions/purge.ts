import type { LocalContext } from '../access/admit'
import { checkoutOf, requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { standsBeside, standWith } from '../access/in-workspace'
import { ownerScope } from '../access/scopes'
import { unknownId } from '../access/unknown-id'
import { localView, scopesOf } from '../access/view'
import { storeUnder } from '../facts/fact-store'
import { scrubAll } from '../project/finish-purges'
import { commitToPurge } from '../sources/commit-to-purge'
import { marksFor } from '../sources/purge-marks'
import { eraseAuditText } from '../store/access/audit'
import { addPurgeMarks, setUnscrubbed, unscrubbed } from '../store/access/purged'
import { copiesOfTurn, originalsOfFact } from '../store/memory/across-repos'
import {
  eraseFile,
  eraseMessages,
  filesHolding,
  passagesQuoting,
  passageToPurge,
} from '../store/memory/purge'

export type PurgeParameters = { id: string }

export type PurgeResult = {
  id: string
  status: 'purged'
  /** Other passages that quote the text within a longer one, or keep a part of it. They were left; purge them too if need be. */
  quotedIn: string[]
}

/** Erases the text of a passage, or of a commit by its sha, from knos's files for good, and returns where else it is quoted. */
export async function purge(asking: Context, parameters: PurgeParameters): Promise<PurgeResult> {
  requireOwner(asking, 'purge')
  const id = parameters.id.trim().toLowerCase()
  return purgeIn(standWith(asking, id), id, true)
}

async function purgeIn(context: LocalContext, id: string, withCopies: boolean): Promise<PurgeResult> {
  const checkout = checkoutOf(context)
  const scopes = scopesOf(localView(context, checkout))
  const passage = scopes.map((scope) => passageToPurge(scope, id)).find(Boolean)
  const texts = passage ? [passage.text] : (await commitToPurge(checkout, id))?.texts
  if (!texts) {
    if (!unscrubbed(checkout.access).includes(id)) throw unknownId()
    scrubAll(context.projects, checkout)
    return { id, status: 'purged', quotedIn: [] }
  }

  const paths =
    passage?.kind === 'file' || passage?.kind === 'symbol'
      ? [...new Set([passage.ref, ...filesHolding(checkout.store, passage.text)])]
      : []
  // A copy goes first, since this id is the only way to find it again.
  if (passage && withCopies)
    for (const other of standsBeside(context, checkout)) {
      const there = ownerScope(other.checkout)
      const isForAll = scopes.some((scope) => scope.workspace && passageToPurge(scope, id))
      const [copy] = isForAll
        ? originalsOfFact(there, passage)
        : copiesOfTurn(there, passage, { archived: true })
      if (copy) await purgeIn(other.context, copy.id, false)
    }
  // The marks come first: if this is cut short, the text is at least never read in again.
  const { access } = checkout
  access.write(() => {
    for (const text of texts) {
      addPurgeMarks(access, marksFor(checkout, text, paths))
      eraseAuditText(access, text)
    }
    setUnscrubbed(access, [...unscrubbed(access), id])
  })
  const stores = scopes.map((scope) => storeUnder(context, checkout, scope))
  for (const store of stores)
    store.write(() => {
      for (const text of texts) eraseMessages(store, text)
      for (const path of paths) eraseFile(store, path)
    })
  scrubAll(context.projects, checkout)
  const quotedIn = stores.flatMap((store) => texts.flatMap((text) => passagesQuoting(store, text)))
  return { id, status: 'purged', quotedIn: [...new Set(quotedIn)] }
}
