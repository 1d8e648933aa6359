import { randomBytes } from 'node:crypto'
import type { Database } from '../database'
import { settings } from '../settings'
import type { AuditFault, Hash } from './hash-chain'
import { faultsIn, hashParts, tipOf } from './hash-chain'

/** One read by a teammate or buyer. */
export type AuditedRead = {
  at: number
  reader: string
  via: 'on_behalf_of' | 'serve' | 'sale' | 'hub'
  tool: string
  question: string
  /** `failed` means that the chain could not be asked, or the read broke, so nothing was served. */
  outcome: 'allowed' | 'denied' | 'failed'
  /** The ids of the answers given. */
  answers: string[]
  /** The block at which the grant was checked. */
  blockNumber: number | null
  /** For a sale: what was paid, and in which transaction or job. */
  payment?: string | null
  /** For a member's read: the teams whose grants it was answered from. */
  teams?: string[] | undefined
  /** For a read by an OAuth token: the client that holds it. */
  client?: string | undefined
}

/** The question is null once it has been purged. */
export type AuditEntry = Omit<AuditedRead, 'question'> & {
  entry: number
  question: string | null
  hash: Hash
}

type Row = Omit<AuditEntry, 'answers' | 'teams' | 'client'> & {
  answers: string
  teams: string | null
  client: string | null
  salt: string | null
  digest: string
}

function hashOf(previous: string, row: Omit<Row, 'hash'>): Hash {
  const { entry, at, reader, via, tool, outcome, answers, blockNumber, payment, digest, teams, client } = row
  // Format 1 had no teams or clients, and an entry with neither is hashed as it was then.
  const parts = [
    entry,
    at,
    reader,
    via,
    tool,
    outcome,
    answers,
    blockNumber,
    payment,
    digest,
    ...(teams ? [teams] : []),
    ...(client ? [{ client }] : []),
  ]
  return hashParts(previous, ...parts)
}

/** Adds a read to the trail, chained to the one before, and returns its hash. */
export function appendAudit(access: Database, read: AuditedRead): Hash {
  // SQLite stores UTF-8, which has no lone surrogates: digest the text as it will be read back.
  const question = Buffer.from(read.question).toString()
  const salt = randomBytes(16).toString('hex')
  return access.write(() => {
    const tip = tipOf(access, 'audit')
    const row = {
      ...read,
      entry: tip.entry + 1,
      at: Math.round(read.at),
      answers: JSON.stringify(read.answers),
      payment: read.payment ?? null,
      teams: read.teams?.length ? JSON.stringify(read.teams) : null,
      client: read.client ? Buffer.from(read.client).toString() : null,
      question,
      salt,
      digest: hashParts(salt, question),
    }
    const hash = hashOf(tip.hash, row)
    access.run(
      `INSERT INTO audit VALUES (:entry, :at, :reader, :via, :tool, :outcome, :answers, :blockNumber, :payment,
         :question, :salt, :digest, :hash, :teams, :client)`,
      { ...row, hash },
    )
    settings.set(access, 'audit', { entry: row.entry, hash })
    return hash
  })
}

export type AuditFilter = {
  readers?: readonly string[]
  since?: number
  until?: number
  limit: number
  /** Only these entries. */
  among?: readonly number[] | undefined
}

/** Returns the newest entries, newest first. */
export function listAudit(
  access: Database,
  { readers, since = 0, until = Infinity, limit, among }: AuditFilter,
): AuditEntry[] {
  return access
    .all<Row>(
      `SELECT * FROM audit WHERE at BETWEEN :since AND :until AND (:readers IS NULL OR EXISTS (
         SELECT 1 FROM json_each(:readers) WHERE value = reader OR instr(teams, value)))
         AND (:among IS NULL OR entry IN (SELECT value FROM json_each(:among)))
       ORDER BY entry DESC LIMIT :limit`,
      {
        since,
        until,
        limit,
        readers: readers ? JSON.stringify(readers) : null,
        among: among ? JSON.stringify(among) : null,
      },
    )
    .map(({ salt, digest, answers, teams, client, ...entry }) => ({
      ...entry,
      answers: JSON.parse(answers),
      ...(teams && { teams: JSON.parse(teams) }),
      ...(client && { client }),
    }))
}

/** Returns whether the trail has an entry with this hash. */
export function hasAuditEntry(access: Database, hash: string): boolean {
  return access.value('SELECT 1 FROM audit WHERE hash = ?', hash) !== undefined
}

/** Recomputes the whole chain, and returns its size with every entry that does not fit. */
export function checkAudit(access: Database): { entries: number; purged: number; faults: AuditFault[] } {
  const counts = { entries: 0, purged: 0 }
  const faults = faultsIn<Row>(access, 'audit', (row, previous) => {
    const purged = row.question === null && row.salt === null
    counts.entries++
    counts.purged += Number(purged)
    return (purged || hashParts(row.salt, row.question) === row.digest) && hashOf(previous, row) === row.hash
  })
  return { ...counts, faults }
}

/** Erases each question that quotes the text in any letter case, and returns how many did. The chain still verifies. */
export function eraseAuditText(access: Database, text: string): number {
  const sql = 'UPDATE audit SET question = NULL, salt = NULL WHERE instr(lower(question), lower(?))'
  return access.run(sql, text).changes
}

/** Erases the question of one entry, and returns whether the entry exists. */
export function eraseAuditEntry(access: Database, entry: number): boolean {
  return access.run('UPDATE audit SET question = NULL, salt = NULL WHERE entry = ?', entry).changes > 0
}

/** The trail as format 2 has it, for a database other than a project's. */
export const AUDIT_TABLE = `
  CREATE TABLE audit (
    entry INTEGER PRIMARY KEY, at INTEGER NOT NULL, reader TEXT NOT NULL, via TEXT NOT NULL, tool TEXT NOT NULL,
    outcome TEXT NOT NULL, answers TEXT NOT NULL, blockNumber INTEGER, payment TEXT, question TEXT, salt TEXT,
    digest TEXT NOT NULL, hash TEXT NOT NULL, teams TEXT, client TEXT
  ) STRICT;`
