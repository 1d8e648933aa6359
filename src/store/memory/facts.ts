import { errorCode } from '../../errors'
import type { Evidence } from '../../reply'
import { BUSY_TIMEOUT_MS } from '../database'
import { cloneOf } from './clone-store'
import { judgeText } from './privacy'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'
import { addOrigin, addPassage, type Draft, restOn, type Writer } from './write-passages'

/** What cited code was like. It holds hashes, never the code. */
export type Fingerprint = {
  path: string
  /** git's hash of the whole file: while that is the same, nothing else need be compared. */
  blob: string
  hash: string
  /** For a line range: how many lines and characters were hashed, and how often they occur in the file. */
  span?: { lines: number; characters: number; copies: number } | undefined
  symbol?: string | undefined
  /** For a symbol: how many others in the file differed from it only in name. */
  lookAlikes?: number | undefined
}

export type StoredEvidence = Evidence & { fingerprint?: Fingerprint | undefined }

/** An older text that has every `about` term but not every `value` term says something else than the fact. */
export type Stance = { about: string[]; value: string[] }

export type NewFact = Draft & {
  kind: string
  about?: string | undefined
  key?: string | undefined
  paths: readonly string[]
  at: number
  /** For a distilled fact, the id of its turn. It is hidden, forgotten and purged with that. */
  within?: string
  /** The clone that it was written in, if that is not the writer's. */
  clone?: number
  topics: readonly string[]
  stances: readonly Stance[]
}

/** Adds a fact's passage unless it has one, and returns its `seq`. The caller puts its text in the journal. */
export function addFact(writer: Writer, fact: NewFact): number {
  const { store, judge } = writer
  const { id, text, kind, about, key, paths, at, clone = cloneOf(store) } = fact
  const known = sql(store).value<number>('SELECT seq FROM passages WHERE id = ?', id)
  if (known !== undefined) return known
  const origin = addOrigin(store, { kind: 'fact', ref: id, at, clone })
  const restsOnPrivate = paths.filter((path) => restOn(writer, origin, path)).length > 0
  const judged = judgeText(judge, { ...fact, text: [text, about, key].join('\n') })
  const seq = addPassage(store, { ...fact, kind: 'fact', origin, ...judged, restsOnPrivate })
  sql(store).run(
    'INSERT INTO facts (passage, kind, about, key, approved, stances) VALUES (?, ?, ?, ?, false, ?)',
    seq,
    kind,
    about ?? null,
    key ?? null,
    JSON.stringify(fact.stances),
  )
  for (const topic of fact.topics) sql(store).run('INSERT INTO fact_topics VALUES (?, ?)', topic, seq)
  return seq
}

export function setApproved(store: Store, fact: number, approved: boolean): void {
  const query =
    'UPDATE facts SET approved = @approved, pending = false, vetoed = vetoed AND NOT @approved WHERE passage = @fact'
  sql(store).run(query, { approved: Number(approved), fact })
}

/** Keeps a fact out of every share, even one of all facts, until the owner approves it. */
export function setVetoed(store: Store, fact: number): void {
  sql(store).run('UPDATE facts SET approved = false, pending = false, vetoed = true WHERE passage = ?', fact)
}

export function isVetoed(store: Store | Scope, fact: number): boolean {
  return sql(store).value('SELECT vetoed FROM facts WHERE passage = ?', fact) === 1
}

/** Keeps a fact from teammates, as far as the earlier versions that it takes the place of were. */
export function withholdLike(store: Store, fact: number, earlier: readonly { seq: number }[]): void {
  if (earlier.some(({ seq }) => isVetoed(store, seq))) setVetoed(store, fact)
  else setApproved(store, fact, false)
}

/** Keeps an agent's rewrite of a shared fact from teammates until the owner approves it or writes it again. */
export function setPending(store: Store, fact: number): void {
  sql(store).run('UPDATE facts SET approved = false, pending = true WHERE passage = ?', fact)
}

/** Returns whether a fact is kept from teammates until the owner approves it by name. */
export function isWithheld(store: Store, fact: number): boolean {
  return sql(store).value('SELECT NOT (approved OR pending) FROM facts WHERE passage = ?', fact) === 1
}

export function setKind(store: Store, fact: number, kind: string): void {
  sql(store).run('UPDATE facts SET kind = ? WHERE passage = ?', kind, fact)
}

export function putEvidence(store: Store, fact: number, { kind, ref, fingerprint }: StoredEvidence): void {
  const json = fingerprint ? JSON.stringify(fingerprint) : null
  sql(store).run('INSERT OR REPLACE INTO evidence VALUES (?, ?, ?, ?)', fact, kind, ref, json)
}

/** Makes this all of a fact's evidence. */
export function setEvidence(store: Store, fact: number, evidence: readonly StoredEvidence[]): void {
  sql(store).run('DELETE FROM evidence WHERE fact = ?', fact)
  for (const each of evidence) putEvidence(store, fact, each)
}

export function dropEvidence(store: Store, fact: number, { kind, ref }: Evidence): void {
  sql(store).run('DELETE FROM evidence WHERE fact = ? AND kind = ? AND ref = ?', fact, kind, ref)
}

/** Drops the line ranges that a fact cites in a file, when it is about to cite that file afresh. */
export function dropRanges(store: Store, fact: number, path: string): void {
  sql(store).run(
    "DELETE FROM evidence WHERE fact = ? AND kind = 'file' AND fingerprint ->> 'path' = ?",
    fact,
    path,
  )
}

export function addLookAlike(store: Store, fact: number, other: number): void {
  sql(store).run('INSERT OR IGNORE INTO look_alikes VALUES (@fact, @other), (@other, @fact)', { fact, other })
}

/** Pairs a fact with any other holder of its key. One is left only if the writer could not see it. */
export function pairWithKeyHolders(store: Store, fact: number, key: string): void {
  const holders = sql(store).values<number>(
    `SELECT p.seq FROM facts f JOIN passages p ON p.seq = f.passage WHERE f.key = ? AND p.seq <> ?
     AND NOT EXISTS (SELECT 1 FROM archive a WHERE a.passage = p.id AND a.restored_at IS NULL)`,
    key,
    fact,
  )
  for (const holder of holders) addLookAlike(store, fact, holder)
}

export function dropLookAlikes(store: Store, fact: number): void {
  sql(store).run('DELETE FROM look_alikes WHERE fact = @fact OR other = @fact', { fact })
}

/** Notes that a search returned these facts. It is not worth a wait or an error, so it may not happen. */
export function markReturned(store: Store, ids: readonly string[]): void {
  const unread = sql(store).values<number>(
    `SELECT f.passage FROM json_each(?) given CROSS JOIN passages p ON p.id = given.value
     CROSS JOIN facts f ON f.passage = p.seq WHERE NOT f.returned`,
    JSON.stringify(ids),
  )
  if (unread.length === 0) return

  sql(store).exec('PRAGMA synchronous = NORMAL; PRAGMA busy_timeout = 0')
  try {
    sql(store).run(
      'UPDATE facts SET returned = true WHERE passage IN (SELECT value FROM json_each(?))',
      JSON.stringify(unread),
    )
  } catch (error) {
    if (!/^SQLITE_(BUSY|READONLY|FULL|IOERR)/.test(errorCode(error))) throw error
  } finally {
    sql(store).exec(`PRAGMA synchronous = FULL; PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`)
  }
}
