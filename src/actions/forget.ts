import { withoutHeld } from '../access/scopes'
import { standingOf } from '../claims/standing'
import { checkLimit, LIMITS } from '../limits'
import { archivePassage } from '../store/archive'
import { passageById } from '../store/read-passages'
import { authorOf } from './caller'
import { type Context, workspaceOf } from './context'
import { readingFor } from './reading/reading'
import { unknownId } from './unknown-id'

export type ForgetParameters = { id: string; reason?: string | undefined }

export type ForgetResult = { id: string; status: 'archived' }

/** Takes a passage out of every answer, and returns its id. `facts restore` brings it back. */
export async function forget(context: Context, { id, reason }: ForgetParameters): Promise<ForgetResult> {
  checkLimit('The reason', reason?.length ?? 0, LIMITS.nameCharacters)
  const { caller, machine } = context
  const workspace = workspaceOf(context)
  const held =
    caller.kind === 'agent' ? standingOf(workspace, caller.agent).binding.flatMap(({ paths }) => paths) : []
  for (const scope of readingFor(context, workspace).scopes) {
    const passage = passageById(withoutHeld(scope, held), id.trim().toLowerCase())
    if (!passage) continue
    archivePassage(scope.memory.db, passage.id, { at: machine.now(), author: authorOf(context), reason })
    return { id: passage.id, status: 'archived' }
  }
  throw unknownId()
}
