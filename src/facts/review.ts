import { type Context, requireOwner, workspaceOf } from '../access/context'
import { unknownId } from '../access/unknown-id'
import { type Reading, readingFor } from '../access/view'
import { LOCAL_SOURCES } from '../sources/catch-up'
import { readSources } from '../sources/refresh'
import type { Filter } from '../store/memory/gate'
import type { Passage } from '../store/memory/passage'
import { allFacts, citesCode } from '../store/memory/read-facts'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { type Fact, toFact } from './record'

export type Located = { scope: Scope; passage: Passage }

/** The owner's view of the repo's facts and their personal ones. */
export type Review = Reading & {
  /** Returns every fact, oldest first. */
  all(filter?: Filter): Located[]
  /** Returns the passage with this id, archived or not. Throws if there is none. */
  locate(id: string, filter?: Filter): Located
  describe(located: Located): Fact
}

/** Returns the review that every `facts` command starts from. Only a person looks after facts. */
export async function reviewFacts(context: Context, purpose: string): Promise<Review> {
  requireOwner(context, purpose)
  const workspace = workspaceOf(context)
  // Staleness needs the code as it is now. With nothing to check, reading a large repo would be a wait for nothing.
  if (citesCode(workspace.memory.db)) await readSources(context, workspace, LOCAL_SOURCES)
  const reading = readingFor(context, workspace)
  return {
    ...reading,
    all: (filter) =>
      reading.scopes.flatMap((scope) => allFacts(scope, filter).map((passage) => ({ scope, passage }))),
    locate(id, filter = { kinds: ['fact'] }): Located {
      for (const scope of reading.scopes) {
        const passage = passageById(scope, id.trim().toLowerCase(), { ...filter, archived: true })
        if (passage) return { scope, passage }
      }
      throw unknownId()
    },
    describe: ({ scope, passage }) => toFact(scope, passage, scope !== reading.scope),
  }
}
