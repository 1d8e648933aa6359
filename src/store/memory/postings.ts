import { IMPACT_LEVELS } from '../../text/terms'
import type { Database } from '../database'
import { gate, PASSAGES } from './gate'
import type { Scope } from './scope'
import { sql } from './sql'

/** For each passage with a term, `seq * SLOTS + impact`, ascending. */
export type Postings = readonly number[]
export const SLOTS: number = IMPACT_LEVELS + 1

/**
 * The passages among which a reader's words are weighed, for the length of one question. Whatever is
 * counted here moves the order of answers, so it holds nothing that is kept from the reader.
 */
export type IndexView = {
  /** How many passages there are. */
  size: number
  /** Some may be archived or on another branch, so they still have to pass the gate. */
  postings(term: string): Postings
  /** Returns whether more than `most` passages have a term, without reading them all. */
  isOver(term: string, most: number): boolean
}

/** `atLeast` has the terms that were only counted, and only so far. */
type Cache = { stamp: string; held: number; terms: Map<string, Postings>; atLeast: Map<string, number> }
type Granted = { size: number; has: Uint8Array }

/** Common words cost the most to read, and a server is asked for them again and again. */
const CACHED_POSTINGS = 3_000_000
const CACHED_GRANTS = 64
const caches = new WeakMap<Database, Cache>()
const grantCaches = new WeakMap<Database, { stamp: string; byGate: Map<string, Granted> }>()

/** Returns the index as the reader may know it: whole, less what is private, or cut down to their grants. */
export function viewIndex(scope: Scope): IndexView {
  const whole = viewOf(sql(scope), scope.reader === 'owner')
  if (scope.reader !== 'teammate' || scope.isWhole) return whole
  const { size, has } = grantedPassages(scope)
  const kept = new Map<string, Postings>()
  const postings = (term: string): Postings => {
    const found = kept.get(term) ?? whole.postings(term).filter((posting) => has[Math.floor(posting / SLOTS)])
    kept.set(term, found)
    return found
  }
  return { size, postings, isOver: (term, most) => size > most && postings(term).length > most }
}

function viewOf(db: Database, withPrivate: boolean): IndexView {
  db.settle()
  const { size = 0, changes = 0 } =
    db.get<{ size: number; changes: number }>(
      'SELECT sum(passages) AS size, sum(changes) AS changes FROM index_sizes WHERE private <= ?',
      Number(withPrivate),
    ) ?? {}
  const cache = cacheFor(db, `${withPrivate} ${changes}`)
  const postings = (term: string): Postings => {
    let found = cache.terms.get(term)
    if (!found) {
      const open = readPostings(db, 'words', term)
      const hidden = withPrivate ? readPostings(db, 'private_words', term) : []
      found = hidden.length > 0 ? open.concat(hidden).sort((a, b) => a - b) : open
      cache.terms.set(term, found)
      // Even a term that nothing has takes room.
      cache.held += found.length + 20
    }
    return found
  }
  const count = (index: string, term: string, most: number): number =>
    db.value<number>(
      `SELECT count(*) FROM (SELECT 1 FROM ${index}_postings WHERE term = ? LIMIT ${most + 1})`,
      term,
    ) ?? 0
  const isOver = (term: string, most: number): boolean => {
    if (size <= most) return false
    const known = cache.terms.get(term)?.length
    if (known !== undefined) return known > most
    if ((cache.atLeast.get(term) ?? 0) > most) return true
    const counted = count('words', term, most) + (withPrivate ? count('private_words', term, most) : 0)
    if (counted > most) cache.atLeast.set(term, counted)
    return counted > most
  }
  return { size, postings, isOver }
}

/** Puts the whole store through the gate once, and again only after somebody has written to it. */
function grantedPassages(scope: Scope): Granted {
  const db = sql(scope)
  const stamp =
    db.value<string>("SELECT data_version || ' ' || total_changes() FROM pragma_data_version") ?? ''
  const kept = grantCaches.get(db)
  const byGate =
    kept?.stamp === stamp && kept.byGate.size < CACHED_GRANTS ? kept.byGate : new Map<string, Granted>()
  if (!db.inTransaction) grantCaches.set(db, { stamp, byGate })
  // With what was superseded, for a question about an earlier date.
  const { where, values } = gate(scope, { archived: true })
  const key = where + JSON.stringify(values)
  const known = byGate.get(key)
  if (known) return known
  const query = `SELECT json_group_array(p.seq) FROM ${PASSAGES} WHERE ${where}`
  const seqs: number[] = JSON.parse(db.value<string>(query, values) ?? '[]')
  const has = new Uint8Array(seqs.reduce((last, seq) => Math.max(last, seq), 0) + 1)
  for (const seq of seqs) has[seq] = 1
  const granted = { size: seqs.length, has }
  byGate.set(key, granted)
  return granted
}

function cacheFor(db: Database, stamp: string): Cache {
  const kept = caches.get(db)
  if (kept?.stamp === stamp && kept.held < CACHED_POSTINGS) return kept
  const cache: Cache = { stamp, held: 0, terms: new Map(), atLeast: new Map() }
  // What is read inside a write may yet be rolled back.
  if (!db.inTransaction) caches.set(db, cache)
  return cache
}

function readPostings(db: Database, index: string, term: string): number[] {
  const query = `SELECT json_group_array(doc * ${SLOTS} + col) FROM ${index}_postings WHERE term = ?`
  return JSON.parse(db.value<string>(query, term) ?? '[]')
}

/** Returns those of the terms that were ever indexed. Check each with `Matcher.knows` before using it. */
export function spellingsAmong(scope: Scope, terms: readonly string[]): string[] {
  const query = 'SELECT term FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))'
  return sql(scope).values<string>(query, JSON.stringify(terms))
}

/** Returns the `seq` of the newest facts that have a term, without reading all its postings. They still have to pass the gate. */
export function newestFactsWith(scope: Scope, term: string, count: number): number[] {
  const db = sql(scope)
  db.settle()
  const indexes = scope.reader === 'owner' ? ['words', 'private_words'] : ['words']
  return indexes.flatMap((index) =>
    db.values<number>(
      `SELECT f.passage FROM ${index} CROSS JOIN facts f ON f.passage = ${index}.rowid
       WHERE ${index} MATCH ? ORDER BY ${index}.rowid DESC LIMIT ${count}`,
      `"${term}"`,
    ),
  )
}

/** Returns the `seq` of each passage that has a term and one of the others: a prefix, or all of some terms. They still have to pass the gate. */
export function passagesWithBoth(
  scope: Scope,
  term: string,
  others: readonly ({ prefix: string } | { terms: readonly string[] })[],
): number[] {
  const db = sql(scope)
  db.settle()
  const choices = others
    .map((other) =>
      'prefix' in other ? `"${other.prefix}"*` : other.terms.map((each) => `"${each}"`).join(' AND '),
    )
    .filter(Boolean)
  const match = `"${term}" AND (${choices.join(' OR ')})`
  const indexes = scope.reader === 'owner' ? ['words', 'private_words'] : ['words']
  return indexes.flatMap((index) =>
    db.values<number>(`SELECT rowid FROM ${index} WHERE ${index} MATCH ?`, match),
  )
}
