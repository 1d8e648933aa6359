import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { knosHome, type Machine } from '../machine'
import { type Answer, everyAnswer } from '../reply'
import { type Database, openDatabase } from '../store/database'

/** Where an answer came from. */
export type Giver = { owner: string; repo: string | null }

/** How often in a row an owner has kept a question waiting, and when they last did. */
export type Silence = { misses: number; at: number }

const SCHEMA = `
  CREATE TABLE answers (id TEXT PRIMARY KEY, owner TEXT NOT NULL, repo TEXT, at INTEGER NOT NULL) STRICT;
  CREATE TABLE silences (owner TEXT PRIMARY KEY, misses INTEGER NOT NULL, at INTEGER NOT NULL) STRICT;`

const IDS_FOR_EACH_OWNER = 2000
/** An owner chooses their ids. If one could be a path or a short sha, they would be sent reads that were meant to be local. */
const ANSWER_ID = /^[\da-f]{16}$/

/** What was learnt by asking joined owners. It holds none of their text and is only a help, so its faults are ignored. */
function using<Result>(
  machine: Machine,
  need: 'create' | 'if there',
  work: (database: Database) => Result,
): Result | undefined {
  const path = join(knosHome(machine), 'owners.db')
  if (need === 'if there' && !existsSync(path)) return undefined
  let database: Database | undefined
  try {
    database = openDatabase(path, { migrations: [SCHEMA], ifDamaged: 'Delete it.' })
    return work(database)
  } catch {
    return undefined
  } finally {
    database?.close()
  }
}

/** Notes that an owner gave these answers. An id stays with whoever gave it first. */
export function noteAnswers(machine: Machine, owner: string, answers: readonly Answer[]): void {
  const given = everyAnswer(answers).filter(({ id }) => ANSWER_ID.test(id))
  if (given.length === 0) return
  using(machine, 'create', (database) =>
    database.write(() => {
      for (const { id, source } of given.slice(0, IDS_FOR_EACH_OWNER))
        database.run(
          'INSERT INTO answers VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at WHERE owner = excluded.owner',
          id,
          owner,
          source.repo ?? null,
          Math.floor(machine.now()),
        )
      database.run(
        'DELETE FROM answers WHERE id IN (SELECT id FROM answers WHERE owner = ? ORDER BY at DESC LIMIT -1 OFFSET ?)',
        owner,
        IDS_FOR_EACH_OWNER,
      )
    }),
  )
}

/** Returns who gave the answer with this id, if a joined owner did. */
export function giverOf(machine: Machine, ref: string): Giver | undefined {
  const id = ref.trim().toLowerCase()
  if (!ANSWER_ID.test(id)) return undefined
  return using(machine, 'if there', (database) =>
    database.get<Giver>('SELECT owner, repo FROM answers WHERE id = ?', id),
  )
}

export function silenceOf(machine: Machine, owner: string): Silence | undefined {
  return using(machine, 'if there', (database) =>
    database.get<Silence>('SELECT misses, at FROM silences WHERE owner = ?', owner),
  )
}

export function noteSilence(machine: Machine, owner: string, { misses, at }: Silence): void {
  using(machine, 'create', (database) =>
    database.run('INSERT OR REPLACE INTO silences VALUES (?, ?, ?)', owner, misses, Math.floor(at)),
  )
}

export function endSilence(machine: Machine, owner: string): void {
  using(machine, 'if there', (database) => database.run('DELETE FROM silences WHERE owner = ?', owner))
}

export function forgetOwner(machine: Machine, owner: string): void {
  endSilence(machine, owner)
  using(machine, 'if there', (database) => database.run('DELETE FROM answers WHERE owner = ?', owner))
}
