import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { errorCode } from '../errors'
import type { Repo } from './find-repo'
import { lstatOf, stampOf } from './stamps'

/** Returns a value that changes whenever a shallow clone is deepened or cut again; '' for a whole one. */
export function shallowStamp({ commonDir }: Repo): string {
  return stampOf(lstatOf(join(commonDir, 'shallow')))
}

/** Returns the commits at which history is cut. With no parent to compare, git says that each added every file. */
export function boundaryCommits({ commonDir }: Repo): string[] {
  try {
    return readFileSync(join(commonDir, 'shallow'), 'utf8').split('\n').filter(Boolean)
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return []
    throw error
  }
}
