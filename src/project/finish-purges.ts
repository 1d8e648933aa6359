import type { Context } from '../access/context'
import { scrub, scrubMemory, setUnscrubbed, unscrubbed } from '../store/memory/purge'
import type { Workspace } from './projects'

/** Finishes any purge that a full disk or a kill stopped after its passage was gone. */
export function finishPurges(context: Context, workspace: Workspace): void {
  if (unscrubbed(workspace.access).length > 0) scrubAll(context, workspace)
}

export function scrubAll({ stores }: Context, { access, memory }: Workspace): void {
  const ids = unscrubbed(access)
  for (const each of [memory, stores.existingPersonal()]) if (each) scrubMemory(each.db)
  scrub(access)
  access.write(() =>
    setUnscrubbed(
      access,
      unscrubbed(access).filter((id) => !ids.includes(id)),
    ),
  )
}
