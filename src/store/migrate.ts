import { errorCode, KnosError } from '../errors'

/** The history of one kind of database file. */
export type Format = {
  /** Script `n` takes version `n` to `n + 1`. A released script never changes: add another. */
  migrations: readonly string[]
  /** What to tell a person whose file no longer opens. */
  ifDamaged: string
}

type Migratable = {
  path: string
  value<Value>(sql: string): Value | undefined
  exec(sql: string): void
  write<Result>(work: () => Result): Result
}

/** Brings a database to the newest version of its format, all or nothing, and refuses a newer one. */
export function migrate(database: Migratable, { migrations }: Format): void {
  const pending = (): readonly string[] => {
    const version = database.value<number>('PRAGMA user_version') ?? 0
    if (version > migrations.length)
      throw new KnosError(
        'store_too_new',
        `${database.path} was written by a newer knos (format ${version}; this one reads up to ${migrations.length}).`,
        { hint: 'Upgrade knos. The file was left as it is.' },
      )
    return migrations.slice(version)
  }
  if (pending().length === 0) return
  enableWal(database)
  database.write(() => {
    // Asked again under the lock: another process may have got there first.
    for (const script of pending()) database.exec(script)
    database.exec(`PRAGMA user_version = ${migrations.length}`)
  })
}

/** SQLite does not wait for a lock while it switches journal mode, so racing first runs must retry. */
function enableWal(database: Migratable): void {
  for (let tries = 1; ; tries++) {
    try {
      database.exec('PRAGMA journal_mode = WAL')
      return
    } catch (error) {
      if (!errorCode(error).startsWith('SQLITE_BUSY') || tries === 500) throw error
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
    }
  }
}
