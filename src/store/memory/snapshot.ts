import { counted } from '../../text/phrases'
import type { Database } from '../database'
import { type Keeper, type Row, readSnapshot, saveSnapshot, writeSnapshot } from '../snapshot-file'
import { sql } from './sql'
import type { Store } from './store'

/** A fact with all that no reading of the repo would give back. Other facts are named by id. */
export type SavedFact = {
  text: string
  at: number
  paths: string[]
  row: Row & { kind: string; about: string | null; key: string | null }
  writings: { at: number; author: string }[]
  evidence: Row[]
  notes: Row[]
  lookAlikes: string[]
}

/** A fact, or any other passage that was ever forgotten. With neither part, it has been erased. */
export type SavedPassage = {
  id: string
  fact?: SavedFact | undefined
  archive: (Row & { successor: string | null })[]
}

export const MEMORY_KEEPER: Keeper = {
  everything: (database) =>
    database
      .values<string>(
        'SELECT p.id FROM facts f JOIN passages p ON p.seq = f.passage UNION SELECT passage FROM archive',
      )
      .map((id) => savedPassage(database, id)),
  entry: savedPassage,
}

/** Returns what a memory's snapshot holds, less what was erased. */
export function savedPassages(path: string): SavedPassage[] {
  return readSnapshot<SavedPassage>(path).filter(({ fact, archive }) => fact || archive.length > 0)
}

/** Returns what the snapshot has and the memory lacks. */
export function lostPassages(store: Store): SavedPassage[] {
  const database = sql(store)
  const known = `SELECT 1 FROM passages WHERE id = @id AND kind = 'fact' UNION ALL
    SELECT 1 FROM archive WHERE passage = @id UNION ALL SELECT 1 FROM unsaved WHERE id = @id`
  return savedPassages(database.path).filter(({ id }) => !database.value(known, { id }))
}

/** Rewrites the snapshot without replaced lines, erased passages or purged text. */
export function scrubSnapshot(store: Store, isPurged: (text: string) => boolean): void {
  const database = sql(store)
  database.write(() => {
    saveSnapshot(database, MEMORY_KEEPER)
    const kept = savedPassages(database.path).filter(({ fact }) => !(fact && isPurged(fact.text)))
    writeSnapshot(database.path, kept)
  })
}

function savedPassage(database: Database, id: string): SavedPassage {
  const archive = database.all<SavedPassage['archive'][number]>(
    `SELECT a.*, (SELECT id FROM passages WHERE seq = a.successor) AS successor FROM archive a
     WHERE a.passage = ? ORDER BY a.entry`,
    id,
  )
  return { id, fact: savedFact(database, id), archive }
}

function savedFact(database: Database, id: string): SavedFact | undefined {
  const found = database.get<{ seq: number; origin: number; at: number; text: string }>(
    `SELECT p.seq, p.origin, p.at, j.text FROM passages p JOIN journal j ON j.passage = p.seq
     WHERE p.id = ? AND p.kind = 'fact'`,
    id,
  )
  if (!found) return undefined
  const { seq, origin, at, text } = found
  return {
    text,
    at,
    paths: database.values(
      'SELECT t.path FROM origin_paths op JOIN paths t ON t.id = op.path WHERE op.origin = ?',
      origin,
    ),
    row: database.get('SELECT * FROM facts WHERE passage = ?', seq) as SavedFact['row'],
    writings: database.all('SELECT at, author FROM journal WHERE passage = ? ORDER BY entry', seq),
    evidence: database.all('SELECT * FROM evidence WHERE fact = ?', seq),
    notes: database.all('SELECT * FROM notes WHERE fact = ?', seq),
    lookAlikes: database.values(
      'SELECT p.id FROM look_alikes l JOIN passages p ON p.seq = l.other WHERE l.fact = ?',
      seq,
    ),
  }
}

/** Returns "3 facts and 1 archive entry", or '' for none. */
export function describePassages(passages: readonly SavedPassage[]): string {
  const facts = passages.filter(({ fact }) => fact).length
  const others = passages.length - facts
  return [
    facts > 0 && counted(facts, 'fact'),
    others > 0 && counted(others, 'archive entry', 'archive entries'),
  ]
    .filter(Boolean)
    .join(' and ')
}
