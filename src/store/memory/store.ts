import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { knosHome, type Machine } from '../../machine'
import { type Database, openDatabase } from '../database'
import { reference } from '../settings'
import { keepSnapshot } from '../snapshot-file'
import { MEMORY_FORMAT } from './schema/format'
import { MEMORY_KEEPER } from './snapshot'
import { withConnection } from './sql'

/** One file of passages: a project's `memory.db`, or the person's `personal.db`. Reading one takes a Scope. */
export type Store = {
  /** Keys the hash behind every id, so that nobody can test a guess at hidden text. */
  readonly key: string
  /** Which of a project's clones this handle reads and writes for; by default the first. */
  readonly clone?: number
  /** Runs `work` as one transaction, or as part of the open one. */
  write<Result>(work: () => Result): Result
  close(): void
}

/** Returns a new key for ids. */
export function newKey(): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString('hex')
}

/** Returns the store at `path`, made if need be with the key that `keyFor` gives. */
export function openStore(path: string, keyFor: () => string): Store {
  const database = openDatabase(path, MEMORY_FORMAT)
  const hasKey = (): boolean => reference.get(database, 'key') !== undefined
  try {
    if (!hasKey()) database.write(() => hasKey() || reference.set(database, 'key', keyFor()))
    keepSnapshot(database, MEMORY_KEEPER)
    return storeOn(database)
  } catch (error) {
    database.close()
    throw error
  }
}

/** Returns the store on a connection that is already open. */
export function storeOn(database: Database): Store {
  const store: Store = {
    key: reference.get<string>(database, 'key') ?? '',
    write: (work) => database.write(work),
    close: () => database.close(),
  }
  return withConnection(store, database)
}

/** Removes the WAL that a deleted database left behind, which a new one must not inherit. */
export function removeOrphanedWal(path: string): void {
  if (!existsSync(path)) for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true })
}

export function personalPath(machine: Machine): string {
  return join(knosHome(machine), 'personal.db')
}
