import { IMPACT_LEVELS, type Impacts, impactsOf, TERMS_VERSION } from '../../text/terms'
import type { Database } from '../database'
import { state } from '../settings'
import { PASSAGES } from './gate'
import {
  indexable,
  PASSAGE_COLUMNS,
  PASSAGE_DETAILS,
  type Passage,
  type PassageRow,
  toPassage,
} from './passage'

const COLUMNS = Array.from({ length: IMPACT_LEVELS }, (_, level) => `"${level + 1}"`).join()
const SLOTS = Array(IMPACT_LEVELS).fill('?').join()
const SPELLABLE = /^[a-z]{4,24}$/
const REMEMBERED_TERMS = 200_000
const PAGE = 2000

/** Terms that this connection has already put in the vocabulary. */
const filed = new WeakMap<Database, Set<string>>()

function indexName(isPrivate: boolean | number): string {
  return isPrivate ? 'private_words' : 'words'
}

/**
 * Adds a passage to an index by the end of the transaction, so whatever reads or removes must `settle` first.
 * FTS5 writes a segment at each statement that has a trigger, which would otherwise be once a passage.
 */
export function addToIndex(db: Database, seq: number, isPrivate: boolean, impacts: Impacts): void {
  const columns = impacts.map((terms) => terms.join(' '))
  const sql = `INSERT INTO ${indexName(isPrivate)} (rowid, ${COLUMNS}) VALUES (?, ${SLOTS})`
  db.defer(() => db.run(sql, seq, ...columns))
  resize(db, isPrivate, 1)

  const known = filed.get(db) ?? new Set()
  filed.set(db, known.size < REMEMBERED_TERMS ? known : new Set())
  for (const terms of impacts)
    for (const term of terms) {
      if (known.has(term)) continue
      known.add(term)
      if (SPELLABLE.test(term)) db.run('INSERT OR IGNORE INTO vocabulary VALUES (?)', term)
    }
}

export function removeFromIndex(db: Database, seq: number, isPrivate: boolean): void {
  db.settle()
  db.run(`DELETE FROM ${indexName(isPrivate)} WHERE rowid = ?`, seq)
  resize(db, isPrivate, -1)
}

function resize(db: Database, isPrivate: boolean, by: number): void {
  db.run(
    'UPDATE index_sizes SET passages = passages + ?, changes = changes + 1 WHERE private = ?',
    by,
    Number(isPrivate),
  )
}

type Sorting = { private: number; credential: string | null }

/** Yields every passage that meets an SQL condition, with no gate: for the store's own upkeep only. */
export function* storedPassages(db: Database, where: string = 'true'): Generator<Passage & Sorting> {
  for (let after = 0; ; ) {
    const rows = db.all<PassageRow & Sorting>(
      `SELECT ${PASSAGE_COLUMNS}, p.private, p.credential FROM ${PASSAGES} ${PASSAGE_DETAILS}
       WHERE p.seq > ? AND ${where} ORDER BY p.seq LIMIT ${PAGE}`,
      after,
    )
    for (const row of rows) yield { ...toPassage(row), private: row.private, credential: row.credential }
    if (rows.length < PAGE) return
    after = rows.at(-1)?.seq ?? after
  }
}

/** Moves a passage to the other index, as it becomes private or stops being so. */
export function moveBetweenIndexes(db: Database, seq: number): void {
  const row = db.get<PassageRow & { private: number }>(
    `SELECT ${PASSAGE_COLUMNS}, p.private FROM ${PASSAGES} ${PASSAGE_DETAILS} WHERE p.seq = ?`,
    seq,
  )
  if (!row) return
  removeFromIndex(db, seq, row.private === 1)
  addToIndex(db, seq, row.private === 0, impactsOf(indexable(toPassage(row))))
  db.run('UPDATE passages SET private = NOT private WHERE seq = ?', seq)
}

/** Builds both indexes again if they were made by a knos that split text differently. */
export function ensureIndexed(db: Database): void {
  const isCurrent = (): boolean => state.get(db, 'terms') === TERMS_VERSION
  if (isCurrent()) return
  db.write(() => {
    if (isCurrent()) return
    db.settle()
    for (const index of ['words', 'private_words'])
      db.run(`INSERT INTO ${index} (${index}) VALUES ('delete-all')`)
    db.exec('UPDATE index_sizes SET passages = 0, changes = changes + 1; DELETE FROM vocabulary')
    filed.delete(db)
    for (const passage of storedPassages(db))
      addToIndex(db, passage.seq, passage.private === 1, impactsOf(indexable(passage)))
    state.set(db, 'terms', TERMS_VERSION)
  })
}

/** Merges each index into one segment. That speeds searches, and drops the words of deleted passages. */
export function compactIndexes(db: Database): void {
  for (const index of ['words', 'private_words'])
    db.run(`INSERT INTO ${index} (${index}) VALUES ('optimize')`)
}

/** Drops spellings that no passage has any more. */
export function pruneVocabulary(db: Database): void {
  db.settle()
  db.run(`DELETE FROM vocabulary
    WHERE NOT EXISTS (SELECT 1 FROM words_postings i WHERE i.term = vocabulary.term)
      AND NOT EXISTS (SELECT 1 FROM private_words_postings i WHERE i.term = vocabulary.term)`)
  filed.delete(db)
}
