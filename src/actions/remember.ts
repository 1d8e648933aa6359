import { writeMemory } from '../access/sorting'
import { renew, standingOf } from '../claims/standing'
import { isAbout, overlaps } from '../claims/work'
import { checkLimit, LIMITS, requireText } from '../limits'
import { findCredentials } from '../secrets/find-credentials'
import { archivePassage, restorePassage } from '../store/archive'
import { addFact, factsWithKey } from '../store/facts'
import { keyedId } from '../store/ids'
import { indexable } from '../store/passage'
import { impactsOf } from '../text/terms'
import { authorOf, holderOf } from './caller'
import { type Context, pathOf, workspaceOf } from './context'
import { readingFor } from './reading/reading'

export type RememberParameters = {
  fact: string
  about?: string | undefined
  kind?: string | undefined
  /** A name for what the fact settles. A later fact with the same key replaces it. */
  key?: string | undefined
  paths?: readonly string[] | undefined
}

export type RememberResult = { id: string; superseded: string[]; conflictsWith: string[] }

/** Writes a fact durably, and returns its id and the facts that it replaced. */
export async function remember(context: Context, parameters: RememberParameters): Promise<RememberResult> {
  const { about, key, kind = 'fact', paths: typedPaths = [] } = parameters
  const text = requireText(
    'The fact',
    parameters.fact,
    LIMITS.factCharacters,
    '"Jobs live in Postgres"',
  ).toWellFormed()
  checkLimit('The fact', typedPaths.length, LIMITS.paths, 'paths')
  const workspace = workspaceOf(context)
  const paths = [...new Set(typedPaths.map((path) => pathOf(context, workspace.repo, path)))].sort()
  const id = keyedId(workspace.memory, 'fact', text, ...paths)
  const at = context.machine.now()
  const author = authorOf(context)
  const credential = (await findCredentials([text, about, key].join('\n')))[0]?.rule
  const impacts = impactsOf(indexable({ kind: 'fact', ref: id, at, text, name: about, key }))

  return writeMemory(workspace, (writer) => {
    const older = key === undefined ? [] : factsWithKey(readingFor(context, workspace).scope, key)
    const superseded = older.map((fact) => fact.id).filter((other) => other !== id)
    const approved = context.caller.kind === 'owner'
    const successor = addFact(writer, {
      id,
      text,
      credential,
      impacts,
      kind,
      about,
      key,
      paths,
      at,
      author,
      approved,
    })
    restorePassage(writer.db, id, at)
    for (const other of superseded) archivePassage(writer.db, other, { at, author, successor })
    renew(
      workspace,
      standingOf(workspace, holderOf(context)).own.filter(
        (claim) => isAbout(claim, text) || overlaps(claim, paths),
      ),
    )
    return { id, superseded, conflictsWith: [] }
  })
}
