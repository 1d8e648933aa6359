import { type Context, requireOwner, workspaceOf } from '../access/context'
import { unknownId } from '../access/unknown-id'
import { readingFor } from '../access/view'
import { scrubAll } from '../project/finish-purges'
import { marksFor } from '../sources/purge-marks'
import { eraseAuditText } from '../store/access/audit'
import {
  addPurgeMarks,
  eraseFile,
  eraseMessages,
  filesHolding,
  passagesQuoting,
  passageToPurge,
  setUnscrubbed,
  unscrubbed,
} from '../store/memory/purge'

export type PurgeParameters = { id: string }

export type PurgeResult = {
  id: string
  status: 'purged'
  /** Other passages that quote the text within a longer one. They were left; purge them too if need be. */
  quotedIn: string[]
}

/** Erases a passage's text from knos's files for good, and returns where else it is quoted. */
export async function purge(context: Context, parameters: PurgeParameters): Promise<PurgeResult> {
  requireOwner(context, 'purge')
  const id = parameters.id.trim().toLowerCase()
  const workspace = workspaceOf(context)
  const { scopes } = readingFor(context, workspace)
  const passage = scopes.map((scope) => passageToPurge(scope, id)).find(Boolean)
  if (!passage) {
    if (!unscrubbed(workspace.access).includes(id)) throw unknownId()
    scrubAll(context, workspace)
    return { id, status: 'purged', quotedIn: [] }
  }

  const { text, kind } = passage
  const paths =
    kind === 'file' || kind === 'symbol'
      ? [...new Set([passage.ref, ...filesHolding(workspace.memory.db, text)])]
      : []
  // The marks come first: if this is cut short, the text is at least never read in again.
  const { access } = workspace
  access.write(() => {
    addPurgeMarks(access, marksFor(workspace, text, paths))
    eraseAuditText(access, text)
    setUnscrubbed(access, [...unscrubbed(access), id])
  })
  const databases = scopes.map(({ memory }) => memory.db)
  for (const db of databases)
    db.write(() => {
      eraseMessages(db, text)
      for (const path of paths) eraseFile(db, path)
    })
  scrubAll(context, workspace)
  return { id, status: 'purged', quotedIn: databases.flatMap((db) => passagesQuoting(db, text)) }
}
