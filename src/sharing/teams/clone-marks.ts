import { join } from 'node:path'
import type { Machine } from '../../machine'
import { cloneSign } from '../../project/signs'
import type { Repo } from '../../repo/find-repo'
import { lstatOf, stampOf } from '../../repo/stamps'
import { fromCache, withCache } from './team-cache'
import { markOf } from './team-ids'
import type { Team } from './team-records'

/** Enough for a repo that was made by merging several. */
const MOST_ROOTS = 20

/** Returns the marks by which a team knows a clone, and notes them for hooks. git is asked once for each clone. */
export async function cloneMarks(machine: Machine, team: Team, repo: Repo): Promise<string[]> {
  const files = ['config', 'shallow'].map((file) => stampOf(lstatOf(join(repo.commonDir, file))))
  const sign = [cloneSign(repo), ...files].join(' ')
  const query = 'SELECT marks FROM clones WHERE team = ? AND folder = ? AND sign = ?'
  const known = fromCache(machine, (cache) => cache.value<string>(query, team.address, repo.commonDir, sign))
  if (known) return JSON.parse(known)

  const [{ listTips }, { listRoots, originOf }] = await Promise.all([
    import('../../repo/branches'),
    import('../../repo/history-roots'),
  ])
  const [roots, origin] = await Promise.all([
    listTips(repo).then((tips) => listRoots(repo, tips)),
    originOf(repo),
  ])
  // A shallow clone has no true root, and is known by its origin alone.
  const traits = [...roots.slice(-MOST_ROOTS).map(({ sha }) => sha), ...(origin ? [origin] : [])]
  const marks = traits.map((trait) => markOf(team, trait))
  if (roots.length > 0)
    withCache(machine, (cache) =>
      cache.run(
        'INSERT OR REPLACE INTO clones VALUES (?, ?, ?, ?)',
        team.address,
        repo.commonDir,
        sign,
        JSON.stringify(marks),
      ),
    )
  return marks
}
