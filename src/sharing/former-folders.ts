import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import type { Checkout } from '../project/project'
import { listTree } from '../repo/files'
import { isWithin } from '../repo/paths'
import type { Watched } from '../store/access/watches'
import type { FormerFolder } from '../store/memory/scope'
import { departureOf } from './watch-folder'

/** Returns the part of a moved folder's past that goes with it. Throws unless one of these watches saw it leave. */
export async function formerFolder(
  checkout: Checkout,
  folder: string,
  watches: readonly Watched[],
): Promise<FormerFolder> {
  const { repo, machine } = checkout
  for (const watched of watches) {
    const departure = await departureOf(checkout, watched)
    if (!departure) continue
    const committed = await listTree(repo, `refs/heads/${watched.branch}`)
    const isReused =
      existsSync(join(repo.root, folder)) || committed.some(({ path }) => isWithin(path, folder))
    // While nothing else has the name, whatever is said of it is about the folder that moved.
    return { folder, commit: departure.commit, until: isReused ? departure.until : Math.round(machine.now()) }
  }
  throw new KnosError('not_moved', `${folder} has not left its branch since it was shared or sold.`, {
    hint: 'Commit the move first, or leave out --moved-from.',
  })
}

/** Throws unless a move has just one destination. */
export function requireOneDestination(folders: readonly string[]): void {
  if (folders.length === 1) return
  throw new KnosError('usage', '--moved-from goes with one folder.', { hint: 'Name only where it is now.' })
}
