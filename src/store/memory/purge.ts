import { KnosError } from '../../errors'
import type { Database } from '../database'
import { settings } from '../settings'
import { PASSAGES } from './gate'
import { PASSAGE_COLUMNS, PASSAGE_DETAILS, type Passage, type PassageRow, toPassage } from './passage'
import type { Scope } from './scope'
import { dropFile, writeMark } from './trees'
import { compactIndexes, pruneVocabulary } from './word-index'
import { deletePassage } from './write-passages'

export function addPurgeMarks(access: Database, marks: readonly string[]): void {
  access.run('INSERT OR IGNORE INTO purged SELECT value FROM json_each(?)', JSON.stringify(marks))
}

export function readPurgeMarks(access: Database): Set<string> {
  return new Set(access.values<string>('SELECT mark FROM purged'))
}

/** Returns the ids of purged passages whose text may still lie in free pages or an index. */
export function unscrubbed(access: Database): string[] {
  return settings.get<string[]>(access, 'unscrubbed') ?? []
}

export function setUnscrubbed(access: Database, ids: readonly string[]): void {
  settings.set(access, 'unscrubbed', ids)
}

/** Returns any stored passage for the owner, even one that is archived, rebased away or in another worktree. */
export function passageToPurge({ memory, reader }: Scope, id: string): Passage | undefined {
  const sql = `SELECT ${PASSAGE_COLUMNS} FROM ${PASSAGES} ${PASSAGE_DETAILS} WHERE p.id = ?`
  const row = reader === 'owner' ? memory.db.get<PassageRow>(sql, id) : undefined
  return row && toPassage(row)
}

/** Deletes every commit, turn and fact whose text is exactly this. Returns how many there were. */
export function eraseMessages(db: Database, text: string): number {
  const rows = db.all<{ seq: number; id: string; origin: number }>(
    'SELECT seq, id, origin FROM passages WHERE seq IN (SELECT passage FROM journal WHERE text = ?)',
    text,
  )
  for (const { seq, id, origin } of rows) {
    db.run('INSERT INTO purging VALUES (?)', seq)
    db.run('DELETE FROM journal WHERE passage = ?', seq)
    db.run('DELETE FROM purging')
    // What it replaced passes to its own successor. If it was private, agents never saw that retired, so it stays current.
    const next = db.value<number>(
      'SELECT successor FROM archive WHERE passage = ? AND restored_at IS NULL',
      id,
    )
    if (next) db.run('UPDATE archive SET successor = ? WHERE successor = ?', next, seq)
    db.run(
      'DELETE FROM archive WHERE passage = ? OR successor = (SELECT seq FROM passages WHERE seq = ? AND private)',
      id,
      seq,
    )
    deletePassage(db, seq)
    // A commit or exchange keeps its origin: that is how knos knows not to read it again.
    db.run("DELETE FROM origins WHERE id = ? AND kind = 'fact'", origin)
  }
  return rows.length
}

/** Returns the paths of the files that have this text in any stored version. */
export function filesHolding(db: Database, text: string): string[] {
  return db.values<string>(
    `SELECT DISTINCT o.ref FROM chunks c JOIN passages p ON p.seq = c.passage JOIN origins o ON o.id = p.origin
     WHERE instr(c.text, ?)`,
    text,
  )
}

/** Deletes every stored version of a file. The next catch-up reads it again, less its purged lines. */
export function eraseFile(db: Database, path: string): void {
  for (const tree of db.values<number>('SELECT tree FROM tree_files WHERE path = ?', path)) {
    dropFile(db, tree, path)
    writeMark(db, tree, undefined)
  }
}

/** Returns the ids of passages that quote this text within a longer one. */
export function passagesQuoting(db: Database, text: string): string[] {
  return db.values<string>(
    `SELECT DISTINCT id FROM passages WHERE seq IN (
       SELECT passage FROM journal WHERE instr(text, @text) UNION SELECT passage FROM chunks WHERE instr(text, @text))`,
    { text },
  )
}

/** Rewrites a memory so that no deleted text is left in its indexes, free pages or WAL. */
export function scrubMemory(db: Database): void {
  db.write(() => {
    compactIndexes(db)
    pruneVocabulary(db)
  })
  scrub(db)
}

/** Rewrites a database so that no deleted text is left in its free pages or WAL. */
export function scrub(db: Database): void {
  db.exec('VACUUM')
  if (db.value<number>('PRAGMA wal_checkpoint(TRUNCATE)') === 0) return
  throw new KnosError(
    'store_busy',
    `The text is out of every answer, but another process is still reading ${db.path}.`,
    {
      hint: 'Close that process, then run the same command again.',
    },
  )
}
