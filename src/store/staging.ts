// A backup or a restore works on copies of the databases. They are not encrypted, so they stay in knos's own
// folder, which also lets a finished one be renamed into place.
import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import { knosHome, type Machine } from '../machine'
import { tryFileLock } from './file-lock'

const folderOf = (machine: Machine): string => join(knosHome(machine), 'staging')
const lock = (machine: Machine): (() => void) | undefined =>
  tryFileLock(join(knosHome(machine), 'locks', 'staging'))

/** Runs `work` with an empty folder, which is deleted afterwards. One process has it at a time. */
export async function withStaging<Result>(
  machine: Machine,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  const release = lock(machine)
  if (!release)
    throw new KnosError('backup_busy', 'Another backup or restore is running.', {
      hint: 'Try again once it is done.',
    })
  const folder = folderOf(machine)
  try {
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(folder, { mode: 0o700 })
    return await work(folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
    release()
  }
}

/** Deletes the copies that a killed backup or restore left, which may hold text that is being purged. */
export function clearStaging(machine: Machine): void {
  const release = existsSync(folderOf(machine)) ? lock(machine) : undefined
  if (!release) return
  rmSync(folderOf(machine), { recursive: true, force: true })
  release()
}
