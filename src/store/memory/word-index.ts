import { IMPACT_LEVELS, type Impacts, impactsOf, TERMS_VERSION } from '../../text/terms'
import { PASSAGES } from './gate'
import {
  indexable,
  PASSAGE_COLUMNS,
  PASSAGE_DETAILS,
  type Passage,
  type PassageRow,
  toPassage,
} from './passage'
import { sql } from './sql'
import { state } from './state'
import type { Store } from './store'

const COLUMNS = Array.from({ length: IMPACT_LEVELS }, (_, level) => `"${level + 1}"`).join()
const SLOTS = Array(IMPACT_LEVELS).fill('?').join()
const SPELLABLE = /^[a-z]{4,24}$/
const REMEMBERED_TERMS = 200_000
const PAGE = 2000

/** Terms that this connection has already put in the vocabulary. */
const filed = new WeakMap<Store, Set<string>>()

function indexName(isPrivate: boolean | number): string {
  return isPrivate ? 'private_words' : 'words'
}

/**
 * Adds a passage to an index by the end of the transaction, so whatever reads or removes must `settle` first.
 * FTS5 writes a segment at each statement that has a trigger, which would otherwise be once a passage.
 */
export function addToIndex(store: Store, seq: number, isPrivate: boolean, impacts: Impacts): void {
  const columns = impacts.map((terms) => terms.join(' '))
  const query = `INSERT INTO ${indexName(isPrivate)} (rowid, ${COLUMNS}) VALUES (?, ${SLOTS})`
  sql(store).defer(() => sql(store).run(query, seq, ...columns))
  resize(store, isPrivate, 1)

  const known = filed.get(store) ?? new Set()
  filed.set(store, known.size < REMEMBERED_TERMS ? known : new Set())
  for (const terms of impacts)
    for (const term of terms) {
      if (known.has(term)) continue
      known.add(term)
      if (SPELLABLE.test(term)) sql(store).run('INSERT OR IGNORE INTO vocabulary VALUES (?)', term)
    }
}

export function removeFromIndex(store: Store, seq: number, isPrivate: boolean): void {
  sql(store).settle()
  sql(store).run(`DELETE FROM ${indexName(isPrivate)} WHERE rowid = ?`, seq)
  resize(store, isPrivate, -1)
}

function resize(store: Store, isPrivate: boolean, by: number): void {
  sql(store).run(
    'UPDATE index_sizes SET passages = passages + ?, changes = changes + 1 WHERE private = ?',
    by,
    Number(isPrivate),
  )
}

type Sorting = { private: number; credential: string | null }

/** Yields every passage that meets an SQL condition, with no gate: for the store's own upkeep only. */
export function* storedPassages(store: Store, where: string = 'true'): Generator<Passage & Sorting> {
  for (let after = 0; ; ) {
    const rows = sql(store).all<PassageRow & Sorting>(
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
export function moveBetweenIndexes(store: Store, seq: number): void {
  const row = sql(store).get<PassageRow & { private: number }>(
    `SELECT ${PASSAGE_COLUMNS}, p.private FROM ${PASSAGES} ${PASSAGE_DETAILS} WHERE p.seq = ?`,
    seq,
  )
  if (!row) return
  removeFromIndex(store, seq, row.private === 1)
  addToIndex(store, seq, row.private === 0, impactsOf(indexable(toPassage(row))))
  sql(store).run('UPDATE passages SET private = NOT private WHERE seq = ?', seq)
}

/** Builds both indexes again if they were made by a knos that split text differently. */
export function ensureIndexed(store: Store): void {
  const isCurrent = (): boolean => state.get(store, 'terms') === TERMS_VERSION
  if (isCurrent()) return
  store.write(() => {
    if (isCurrent()) return
    sql(store).settle()
    for (const index of ['words', 'private_words'])
      sql(store).run(`INSERT INTO ${index} (${index}) VALUES ('delete-all')`)
    sql(store).exec('UPDATE index_sizes SET passages = 0, changes = changes + 1; DELETE FROM vocabulary')
    filed.delete(store)
    for (const passage of storedPassages(store))
      addToIndex(store, passage.seq, passage.private === 1, impactsOf(indexable(passage)))
    state.set(store, 'terms', TERMS_VERSION)
  })
}

/** Merges each index into one segment. That speeds searches, and drops the words of deleted passages. */
export function compactIndexes(store: Store): void {
  for (const index of ['words', 'private_words'])
    sql(store).run(`INSERT INTO ${index} (${index}) VALUES ('optimize')`)
}

/** Drops spellings that no passage has any more. */
export function pruneVocabulary(store: Store): void {
  sql(store).settle()
  sql(store).run(`DELETE FROM vocabulary
    WHERE NOT EXISTS (SELECT 1 FROM words_postings i WHERE i.term = vocabulary.term)
      AND NOT EXISTS (SELECT 1 FROM private_words_postings i WHERE i.term = vocabulary.term)`)
  filed.delete(store)
}
