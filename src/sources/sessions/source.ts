import { isConnected } from '../../hosts/config/connected'
import type { Workspace } from '../../project/projects'
import { dropHistoryMarks } from '../../store/memory/histories'
import { state } from '../../store/settings'
import type { Source } from '../source'

/** Returns whether agent histories may be read: the person ran `point` here, or else `connect --write`. */
export function readsSessions({ machine, memory }: Workspace): boolean {
  return state.get<boolean>(memory.db, 'sessions') ?? isConnected(machine)
}

export const sessionSource: Source = {
  // The real look is the first step of reading, since it needs each host's code.
  isBehind: readsSessions,
  async read(workspace, options): Promise<boolean> {
    const { db } = workspace.memory
    const { changedFiles } = await import('./changed-files')
    const { changed, gone } = await changedFiles(workspace, options.thorough === true)
    if (gone.length > 0)
      db.write(() => {
        for (const file of gone) dropHistoryMarks(db, file)
      })
    return changed.length === 0 || (await import('./read-sessions')).readSessions(workspace, changed, options)
  },
}
