import { isConnected } from '../../hosts/config/connected'
import type { Checkout } from '../../project/project'
import { dropHistoryMarks } from '../../store/memory/histories'
import { state } from '../../store/memory/state'
import type { Source } from '../source'

/** Returns whether agent histories may be read: the person ran `point` here, or else `connect --write`. */
export function readsSessions({ machine, store }: Checkout): boolean {
  return state.get<boolean>(store, 'sessions') ?? isConnected(machine)
}

export const sessionSource: Source = {
  // The real look is the first step of reading, since it needs each host's code.
  isBehind: readsSessions,
  async read(checkout, options): Promise<boolean> {
    const { store } = checkout
    const { changedFiles } = await import('./changed-files')
    const { changed, gone } = await changedFiles(checkout, options.thorough === true)
    if (gone.length > 0)
      store.write(() => {
        for (const file of gone) dropHistoryMarks(store, file)
      })
    return changed.length === 0 || (await import('./read-sessions')).readSessions(checkout, changed, options)
  },
}
