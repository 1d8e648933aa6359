import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { knosHome, type Machine } from '../../machine'
import { type Database, openDatabase } from '../database'
import { reference } from '../settings'
import { MEMORY_FORMAT } from './schema/format'

/** One file of passages: a repo's `memory.db`, or the person's `personal.db`. */
export type Memory = {
  db: Database
  /** Keys the hash behind every id, so that nobody can test a guess at hidden text. */
  key: string
}

/** Returns a new key for ids. */
export function newKey(): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString('hex')
}

/** Returns the memory at `path`, made if need be with the key that `keyFor` gives. */
export function openMemory(path: string, keyFor: () => string): Memory {
  const db = openDatabase(path, MEMORY_FORMAT)
  const stored = (): string | undefined => reference.get<string>(db, 'key')
  const store = (): string => {
    const key = keyFor()
    reference.set(db, 'key', key)
    return key
  }
  return { db, key: stored() ?? db.write(() => stored() ?? store()) }
}

/** Removes the WAL that a deleted database left behind, which a new one must not inherit. */
export function removeOrphanedWal(path: string): void {
  if (!existsSync(path)) for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true })
}

export function personalPath(machine: Machine): string {
  return join(knosHome(machine), 'personal.db')
}
