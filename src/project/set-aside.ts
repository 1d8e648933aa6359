import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { KnosError } from '../errors'
import { renameUnlessOpen } from './rename-unless-open'

/** Moves a database out of the way. Returns where to, if there was one. */
export function setAside(path: string, now: number): string | undefined {
  const aside = `${path}.${now}.damaged`
  if (!['', '-wal', '-shm'].every((suffix) => renameUnlessOpen(path + suffix, aside + suffix)))
    throw new KnosError('store_busy', `Another process has ${path} open, so it cannot be set aside.`, {
      hint: 'Stop your agents, `knos serve` and `knos view`, then run this again.',
    })
  return existsSync(aside) ? aside : undefined
}

/** Deletes the databases that were set aside in a folder. A purge cannot erase text from a damaged file. */
export function deleteSetAside(folder: string): void {
  for (const name of readdirSync(folder))
    if (/\.db\.[\d.]+\.damaged(-wal|-shm)?$/.test(name)) rmSync(join(folder, name), { force: true })
}
