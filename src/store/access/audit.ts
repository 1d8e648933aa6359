import { randomBytes } from 'node:crypto'
import { sha256 } from '../../text/sha256'
import type { Database } from '../database'
import { settings } from '../settings'

/** One read by a teammate or buyer. */
export type AuditedRead = {
  at: number
  reader: string
  via: 'on_behalf_of' | 'serve' | 'sale'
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
}

/** The question is null once it has been purged. */
export type AuditEntry = Omit<AuditedRead, 'question'> & {
  entry: number
  question: string | null
  hash: Hash
}

export type AuditFault = { entry: number; problem: 'edited' | 'removed' }

type Hash = `0x${string}`
type Row = Omit<AuditEntry, 'answers'> & { answers: string; salt: string | null; digest: string }
/** The newest entry, kept apart so that removing entries from the end shows too. */
type Tip = { entry: number; hash: string }

const START: Tip = { entry: 0, hash: '' }
const PAGE = 1000

const hashParts = (...parts: unknown[]): Hash => `0x${sha256(JSON.stringify(parts))}`

function hashOf(previous: string, row: Omit<Row, 'hash'>): Hash {
  const { entry, at, reader, via, tool, outcome, answers, blockNumber, payment, digest } = row
  return hashParts(previous, entry, at, reader, via, tool, outcome, answers, blockNumber, payment, digest)
}

/** Adds a read to the trail, chained to the one before, and returns its hash. */
export function appendAudit(access: Database, read: AuditedRead): Hash {
  // SQLite stores UTF-8, which has no lone surrogates: digest the text as it will be read back.
  const question = Buffer.from(read.question).toString()
  const salt = randomBytes(16).toString('hex')
  return access.write(() => {
    const tip = settings.get<Tip>(access, 'audit') ?? START
    const row = {
      ...read,
      entry: tip.entry + 1,
      at: Math.round(read.at),
      answers: JSON.stringify(read.answers),
      payment: read.payment ?? null,
      question,
      salt,
      digest: hashParts(salt, question),
    }
    const hash = hashOf(tip.hash, row)
    access.run(
      `INSERT INTO audit VALUES (:entry, :at, :reader, :via, :tool, :outcome, :answers, :blockNumber, :payment,
         :question, :salt, :digest, :hash)`,
      { ...row, hash },
    )
    settings.set(access, 'audit', { entry: row.entry, hash })
    return hash
  })
}

export type AuditFilter = { readers?: readonly string[]; since?: number; limit: number }

/** Returns the newest entries, newest first. */
export function listAudit(access: Database, { readers, since = 0, limit }: AuditFilter): AuditEntry[] {
  return access
    .all<Row>(
      `SELECT * FROM audit WHERE at >= :since AND (:readers IS NULL OR reader IN (SELECT value FROM json_each(:readers)))
       ORDER BY entry DESC LIMIT :limit`,
      { since, limit, readers: readers ? JSON.stringify(readers) : null },
    )
    .map(({ salt, digest, answers, ...entry }) => ({ ...entry, answers: JSON.parse(answers) }))
}

/** Returns whether the trail has an entry with this hash. */
export function hasAuditEntry(access: Database, hash: string): boolean {
  return access.value('SELECT 1 FROM audit WHERE hash = ?', hash) !== undefined
}

/** Recomputes the whole chain, and returns its size with every entry that does not fit. */
export function checkAudit(access: Database): { entries: number; purged: number; faults: AuditFault[] } {
  return access.snapshot(() => {
    const found = { entries: 0, purged: 0, faults: [] as AuditFault[] }
    let previous = START
    for (const row of everyRow(access)) {
      const purged = row.question === null && row.salt === null
      const textFits = purged || hashParts(row.salt, row.question) === row.digest
      if (row.entry !== previous.entry + 1)
        found.faults.push({ entry: previous.entry + 1, problem: 'removed' })
      else if (!textFits || hashOf(previous.hash, row) !== row.hash)
        found.faults.push({ entry: row.entry, problem: 'edited' })
      found.entries++
      found.purged += Number(purged)
      previous = row
    }
    const tip = settings.get<Tip>(access, 'audit') ?? START
    if (tip.entry > previous.entry) found.faults.push({ entry: previous.entry + 1, problem: 'removed' })
    else if (tip.hash !== previous.hash && found.faults.at(-1)?.entry !== previous.entry)
      found.faults.push({ entry: previous.entry, problem: 'edited' })
    return found
  })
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

function* everyRow(access: Database): Generator<Row> {
  for (let after = Number.MIN_SAFE_INTEGER; ; ) {
    const rows = access.all<Row>('SELECT * FROM audit WHERE entry > ? ORDER BY entry LIMIT ?', after, PAGE)
    yield* rows
    if (rows.length < PAGE) return
    after = (rows.at(-1) as Row).entry
  }
}
