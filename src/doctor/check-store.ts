import { accessSync, constants, existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { Admitted } from '../access/admit'
import { errorCode } from '../errors'
import { nearestExisting } from '../hosts/disk'
import { knosHome } from '../machine'
import { projectFolder } from '../project/folder'
import type { Repo } from '../repo/find-repo'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { databaseProblem } from '../store/health'
import { MEMORY_FORMAT } from '../store/memory/schema/format'
import { personalPath } from '../store/memory/store'
import { openSqlite } from '../store/sqlite'
import { type Check, failure } from './check'

/** Returns a check of knos's folder, and of each database that this repo or the person has. */
export function checkStore({ machine, projects }: Admitted<'owner'>, repo: Repo | undefined): Check[] {
  try {
    openSqlite(':memory:').close()
  } catch (error) {
    // Every database would look damaged, and none is.
    return [{ area: 'store', name: 'SQLite', ...failure(error) }]
  }
  const folder = repo && projects.has(repo) ? projectFolder(machine, repo) : undefined
  const databases = [
    { path: folder && join(folder, 'memory.db'), format: MEMORY_FORMAT },
    { path: folder && join(folder, 'access.db'), format: ACCESS_FORMAT },
    { path: personalPath(machine), format: MEMORY_FORMAT },
  ]
  return [
    checkFolder(knosHome(machine)),
    ...databases.flatMap(({ path, format }): Check[] => {
      if (!path || !existsSync(path)) return []
      const problem = databaseProblem(path, format)
      return [
        { area: 'store', name: basename(path), status: problem ? 'failed' : 'ok', detail: path, ...problem },
      ]
    }),
  ]
}

function checkFolder(home: string): Check {
  try {
    accessSync(join(nearestExisting(home), '/'), constants.W_OK)
    return { area: 'store', name: 'folder', status: 'ok', detail: home }
  } catch (error) {
    const detail = `${home} cannot be written (${errorCode(error)}).`
    return {
      area: 'store',
      name: 'folder',
      status: 'failed',
      detail,
      fix: 'Make it writable, or set KNOS_HOME.',
    }
  }
}
