import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Admitted } from '../access/admit'
import type { KnosError } from '../errors'
import { clonesIn } from '../project/folder'
import { accessLoss, memoryLoss } from '../project/losses'
import type { Repo } from '../repo/find-repo'
import { ACCESS_FORMAT } from '../store/access/schema/format'
import { databaseProblem, type Problem } from '../store/health'
import { MEMORY_FORMAT } from '../store/memory/schema/format'
import { personalPath } from '../store/memory/store'
import type { Format } from '../store/migrate'
import { snapshotTime } from '../store/snapshot-file'

export type Examined = {
  name: 'memory.db' | 'access.db' | 'personal.db'
  path: string
  problem: Problem | undefined
}

/** Returns each database that this repo or the person has or had, with what is wrong with it. */
export function examineDatabases(
  { machine, projects }: Admitted<'owner'>,
  repo: Repo | undefined,
): Examined[] {
  const personal = personalPath(machine)
  const found = examine('personal.db', personal, MEMORY_FORMAT, memoryLoss(personal))
  if (!repo || !projects.has(repo)) return found
  const folder = projects.folderOf(repo)
  const [memory, access] = [join(folder, 'memory.db'), join(folder, 'access.db')]
  return [
    ...examine('memory.db', memory, MEMORY_FORMAT, memoryLoss(memory, clonesIn(folder).length > 0)),
    ...examine('access.db', access, ACCESS_FORMAT, accessLoss(folder)),
    ...found,
  ]
}

function examine(
  name: Examined['name'],
  path: string,
  format: Format,
  loss: KnosError | undefined,
): Examined[] {
  if (loss) return [{ name, path, problem: { kind: 'damaged', detail: loss.message, fix: loss.hint } }]
  if (existsSync(path)) return [{ name, path, problem: databaseProblem(path, format) }]
  return snapshotTime(path) === undefined ? [] : [{ name, path, problem: undefined }]
}
