import { closeSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import { errorCode, KnosError } from '../errors'
import { type Format, migrate } from './migrate'
import { type Connection, openSqlite, type Statement } from './sqlite'

export type SqlValue = string | number | bigint | Buffer | null
/** Positional values, or one object of named ones. */
export type Bindings = readonly SqlValue[] | readonly [Readonly<Record<string, SqlValue>>]

export const BUSY_TIMEOUT_MS = 30_000
const PASSING_TIMEOUT_MS = 250
const CACHED_STATEMENTS = 500
const MOST_DEFERRED = 2000
const SETTINGS = 'PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY'

/** The first reader of a database makes a file for its WAL's index, which a full disk has no room for. */
const lacksRoomForIndex = (error: unknown): boolean => /^SQLITE_IOERR_SHM(OPEN|SIZE)/.test(errorCode(error))

type DatabaseOptions = Partial<Pick<Format, 'ifDamaged'>> & { readonly?: boolean; timeout?: number }

/** One SQLite connection, with its statements prepared once. */
export class Database {
  readonly path: string
  readonly #open: () => Connection
  #connection: Connection
  /** Whether the index is in this process's memory. That shuts others out, so the connection lasts one transaction. */
  #isAlone = false
  #isClosed = false
  #afterChanges: (() => void) | undefined
  #due: NodeJS.Immediate | undefined
  readonly #ifDamaged: string | undefined
  readonly #statements = new Map<string, Statement>()
  readonly #deferred: (() => void)[] = []

  constructor(path: string, { ifDamaged, ...options }: DatabaseOptions = {}) {
    this.path = path
    this.#ifDamaged = ifDamaged
    this.#open = () => openSqlite(path, { timeout: BUSY_TIMEOUT_MS, fileMustExist: true, ...options })
    this.#connection = this.#open()
  }

  get inTransaction(): boolean {
    return this.#connection.inTransaction
  }

  /** Returns the first row, if any. */
  get<Row>(sql: string, ...bindings: Bindings): Row | undefined {
    return this.#attempt(() =>
      this.#prepare(sql)
        .pluck(false)
        .get(...bindings),
    ) as Row | undefined
  }

  /** Returns every row. */
  all<Row>(sql: string, ...bindings: Bindings): Row[] {
    return this.#attempt(() =>
      this.#prepare(sql)
        .pluck(false)
        .all(...bindings),
    ) as Row[]
  }

  /** Returns the first column of the first row, if any. */
  value<Value>(sql: string, ...bindings: Bindings): Value | undefined {
    return this.#attempt(() =>
      this.#prepare(sql)
        .pluck()
        .get(...bindings),
    ) as Value | undefined
  }

  /** Returns the first column of every row. */
  values<Value>(sql: string, ...bindings: Bindings): Value[] {
    return this.#attempt(() =>
      this.#prepare(sql)
        .pluck()
        .all(...bindings),
    ) as Value[]
  }

  /** Runs one statement, and returns how many rows it changed and the last row id it made. */
  run(sql: string, ...bindings: Bindings): { changes: number; id: number } {
    const { changes, lastInsertRowid } = this.#attempt(() => this.#prepare(sql).run(...bindings))
    if (changes > 0) this.#noteChange()
    return { changes, id: Number(lastInsertRowid) }
  }

  /** Runs a script of statements that take no values. */
  exec(sql: string): void {
    this.#attempt(() => this.#connection.exec(sql))
  }

  /** Runs `work` as one transaction, or as part of the open one. It locks first, so a read cannot go stale. */
  write<Result>(work: () => Result): Result {
    return this.#transact('BEGIN IMMEDIATE', work)
  }

  /** The same for a write that is worth neither a long wait for the lock nor any for the disk. */
  writeInPassing(work: () => void): void {
    this.exec(`PRAGMA synchronous = NORMAL; PRAGMA busy_timeout = ${PASSING_TIMEOUT_MS}`)
    try {
      this.write(work)
    } finally {
      this.exec(`PRAGMA synchronous = FULL; PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`)
    }
  }

  /** Runs `task` after rows have changed: once the caller's own work is done, or at the latest on closing. */
  afterChanges(task: () => void, isDue: boolean): void {
    this.#afterChanges = task
    if (isDue) this.#noteChange()
  }

  /** Runs `work` against one unchanging view of the database. */
  snapshot<Result>(work: () => Result): Result {
    return this.#transact('BEGIN', work)
  }

  /** Puts work off until `settle`, or at the latest the end of the open transaction. A rollback drops it. */
  defer(work: () => void): void {
    if (this.#deferred.push(work) >= MOST_DEFERRED || !this.inTransaction) this.settle()
  }

  /** Does the deferred work now, in order. */
  settle(): void {
    for (const work of this.#deferred.splice(0)) work()
  }

  close(): void {
    this.#runDue()
    this.#isClosed = true
    this.#connection.close()
  }

  #noteChange(): void {
    if (this.#afterChanges) this.#due ??= setImmediate(() => this.#runDue())
  }

  #runDue(): void {
    if (!this.#due) return
    clearImmediate(this.#due)
    // Cleared afterwards, so that the task's own changes do not make it due again.
    this.#afterChanges?.()
    this.#due = undefined
  }

  #transact<Result>(begin: string, work: () => Result): Result {
    if (this.#connection.inTransaction) return work()
    this.run(begin)
    try {
      const result = work()
      this.settle()
      this.run('COMMIT')
      return result
    } catch (error) {
      this.#deferred.length = 0
      // SQLite rolls back by itself after some errors, such as a full disk.
      if (this.#connection.inTransaction) this.run('ROLLBACK')
      throw error
    }
  }

  /** SQLite's errors do not say which file they mean, and damage can show at any statement, not just the first. */
  #attempt<Result>(work: () => Result): Result {
    try {
      return this.#connected(work)
    } catch (error) {
      const code = errorCode(error)
      if (this.#ifDamaged === undefined || !(error instanceof Error && code.startsWith('SQLITE_')))
        throw error
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(code))
        throw new KnosError('store_damaged', `${this.path} is damaged, and was left as it is.`, {
          hint: this.#ifDamaged,
          cause: error,
        })
      error.message += `: ${this.path}`
      throw error
    }
  }

  #connected<Result>(work: () => Result): Result {
    try {
      if (this.#isAlone && !this.#isClosed && !this.inTransaction) this.#reconnect()
      return work()
    } catch (error) {
      if (!lacksRoomForIndex(error) || this.#isAlone || this.inTransaction) throw error
      this.#reconnect()
      return work()
    } finally {
      if (this.#isAlone && !this.inTransaction) this.#connection.close()
    }
  }

  /** Connects as usual if there is room again, and otherwise alone. */
  #reconnect(): void {
    const connect = (first: string): void => {
      this.#statements.clear()
      this.#connection.close()
      this.#connection = this.#open()
      this.#connection.exec(`${first} ${SETTINGS}; PRAGMA user_version`)
    }
    this.#isAlone = true
    try {
      connect('')
      this.#isAlone = false
    } catch (error) {
      if (!lacksRoomForIndex(error)) throw error
      connect('PRAGMA locking_mode = EXCLUSIVE;')
    }
  }

  #prepare(sql: string): Statement {
    let statement = this.#statements.get(sql)
    if (!statement) {
      if (this.#statements.size >= CACHED_STATEMENTS) this.#statements.clear()
      statement = this.#connection.prepare(sql)
      this.#statements.set(sql, statement)
    }
    return statement
  }
}

/** Returns one of knos's own databases: owner-only, durable, and made or migrated as needed. */
export function openDatabase(path: string, format: Format): Database {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  createOwnerOnly(path)
  const database = new Database(path, { ifDamaged: format.ifDamaged })
  try {
    database.exec(SETTINGS)
    // A long read dirties index pages at random. A longer WAL has each copied back once, not once a batch.
    database.exec('PRAGMA wal_autocheckpoint = 8000')
    migrate(database, format)
    return database
  } catch (error) {
    database.close()
    throw error
  }
}

/** SQLite gives its WAL the mode of the database, so the file must be owner-only from the start. */
function createOwnerOnly(path: string): void {
  try {
    // Exclusive, because closing a second handle on a live database drops this process's locks on it.
    closeSync(openSync(path, 'wx', 0o600))
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error
  }
}
