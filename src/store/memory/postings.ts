import { IMPACT_LEVELS } from '../../text/terms'
import type { Database } from '../database'
import type { Scope } from './scope'

/** For each passage with a term, `seq * (IMPACT_LEVELS + 1) + impact`, ascending. Not gated. */
export type Postings = readonly number[]

/** The indexes that one reader may use, for the length of one question. */
export type IndexView = {
  /** How many passages they hold. */
  size: number
  postings(term: string): Postings
}

type Cache = { stamp: string; held: number; terms: Map<string, Postings> }

/** Common words cost the most to read, and a server is asked for them again and again. */
const CACHED_POSTINGS = 3_000_000
const caches = new WeakMap<Database, Cache>()

export function viewIndex({ memory: { db }, reader }: Scope): IndexView {
  db.settle()
  const withPrivate = reader === 'owner'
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
  return { size, postings }
}

function cacheFor(db: Database, stamp: string): Cache {
  const kept = caches.get(db)
  if (kept?.stamp === stamp && kept.held < CACHED_POSTINGS) return kept
  const cache: Cache = { stamp, held: 0, terms: new Map() }
  // What is read inside a write may yet be rolled back.
  if (!db.inTransaction) caches.set(db, cache)
  return cache
}

function readPostings(db: Database, index: string, term: string): number[] {
  const sql = `SELECT json_group_array(doc * ${IMPACT_LEVELS + 1} + col) FROM ${index}_postings WHERE term = ?`
  return JSON.parse(db.value<string>(sql, term) ?? '[]')
}

/** Returns those of the terms that were ever indexed. Check each with `Matcher.knows` before using it. */
export function spellingsAmong({ memory }: Scope, terms: readonly string[]): string[] {
  const sql = 'SELECT term FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))'
  return memory.db.values<string>(sql, JSON.stringify(terms))
}
