import { unlessDiskRefuses } from '../errors'
import type { Checkout } from '../project/project'
import { listBranches } from '../repo/branches'
import { commitTime, destinationOf, findMove, tipAt } from '../repo/folder-moves'
import { hasAnyCommit } from '../repo/history-roots'
import { refsStamp } from '../repo/stamps'
import { type Departure, findWatch, saveWatch, type Watched } from '../store/access/watches'
import type { FolderGrant } from '../store/memory/scope'
import { state } from '../store/memory/state'
import { sha256 } from '../text/sha256'

/** Notes which commit each folder is being shared or sold at, so that it can be told from a later one of its name. */
export async function startWatching(
  { repo, access }: Checkout,
  grants: readonly Pick<FolderGrant, 'folder' | 'branch'>[],
  since: number,
): Promise<void> {
  const branches = await listBranches(repo)
  access.write(() => {
    for (const { folder, branch } of grants) {
      const base = branches.get(branch)
      if (base) saveWatch(access, { folder, branch, since }, { base, stamp: '' })
    }
  })
}

/** Returns how a folder has left its branch since it was shared, if it has. It runs git only after a branch moved. */
export async function departureOf(checkout: Checkout, watched: Watched): Promise<Departure | undefined> {
  const { repo, access, machine } = checkout
  const { folder, branch, since } = watched
  if (folder === '.') return undefined
  const known = findWatch(access, watched)
  const stamp = sha256(refsStamp(repo))
  if (known?.stamp === stamp) return known.departure
  const tip = (await listBranches(repo)).get(branch)
  const hasBase = known !== undefined && (await hasAnyCommit(repo, [known.base]))
  if (!tip || (known?.departure && !hasBase)) return known?.departure

  const base = hasBase ? known.base : await guessBase(checkout, watched)
  const move = await findMove(repo, folder, base ?? tip, tip)
  const departure = move && {
    folder,
    commit: move.replaced ? move.before : move.commit,
    until: Math.max(since, Math.min(await commitTime(repo, move.commit), Math.round(machine.now()))),
    to: await destinationOf(repo, move, tip),
  }
  unlessDiskRefuses(() => saveWatch(access, watched, { base: move?.before ?? tip, stamp, departure }))
  return departure
}

/** Format 1 noted no commit for a share, and git may have collected one that was noted. */
function guessBase({ repo, store }: Checkout, { branch, since }: Watched): Promise<string | undefined> {
  return tipAt(repo, branch, since, state.get<string>(store, `format 1 tip of branch:${branch}`))
}
