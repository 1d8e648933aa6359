import { scrub } from '../scrub'
import { keepEarlierForgotten } from './archive'
import { PASSAGES } from './gate'
import { PASSAGE_COLUMNS, PASSAGE_DETAILS, type Passage, type PassageRow, toPassage } from './passage'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'
import { dropFile, writeMark } from './trees'
import { compactIndexes, pruneVocabulary } from './word-index'
import { deletePassage } from './write-passages'

type Message = Pick<Passage, 'seq' | 'id' | 'origin'>

/** Returns any stored passage for the owner, even one that is archived, rebased away or in another worktree. */
export function passageToPurge(scope: Scope, id: string): Passage | undefined {
  const query = `SELECT ${PASSAGE_COLUMNS} FROM ${PASSAGES} ${PASSAGE_DETAILS} WHERE p.id = ?`
  const row = scope.reader === 'owner' ? sql(scope).get<PassageRow>(query, id) : undefined
  return row && toPassage(row)
}

/** Returns the text of each passage of a commit, in order to erase it. */
export function textsOfCommit(store: Store, origin: number): string[] {
  const query = 'SELECT j.text FROM passages p JOIN journal j ON j.passage = p.seq WHERE p.origin = ?'
  return sql(store).values<string>(query, origin)
}

/** Deletes a passage's text from the journal, which refuses that by any other way. */
export function eraseFromJournal(store: Store, seq: number): void {
  sql(store).run('INSERT INTO purging VALUES (?)', seq)
  sql(store).run('DELETE FROM journal WHERE passage = ?', seq)
  sql(store).run('DELETE FROM purging')
}

/** Deletes every commit, turn and fact whose text is exactly this. Returns how many there were. */
export function eraseMessages(store: Store, text: string): number {
  const rows = sql(store).all<Message>(
    'SELECT seq, id, origin FROM passages WHERE seq IN (SELECT passage FROM journal WHERE text = ?)',
    text,
  )
  for (const row of rows) eraseMessage(store, row)
  return rows.length
}

/** Deletes one commit, turn or fact, and the facts that were distilled from it. */
export function eraseMessage(store: Store, { seq, id, origin }: Message): void {
  const distilled = 'SELECT seq, id, origin FROM facts CROSS JOIN passages ON seq = passage WHERE within = ?'
  for (const fact of sql(store).all<Message>(distilled, id)) eraseMessage(store, fact)
  eraseFromJournal(store, seq)
  keepEarlierForgotten(store, id)
  // What it replaced passes to its own successor. If it was private, agents never saw that retired, so it stays current.
  const next = sql(store).value<number>(
    'SELECT successor FROM archive WHERE passage = ? AND restored_at IS NULL AND successor IS NOT NULL',
    id,
  )
  if (next) sql(store).run('UPDATE archive SET successor = ? WHERE successor = ?', next, seq)
  sql(store).run(
    'DELETE FROM archive WHERE passage = ? OR successor = (SELECT seq FROM passages WHERE seq = ? AND private)',
    id,
    seq,
  )
  deletePassage(store, seq)
  // A commit or exchange keeps its origin: that is how knos knows not to read it again.
  sql(store).run("DELETE FROM origins WHERE id = ? AND kind = 'fact'", origin)
}

/** Returns the paths of the files that have this text in any stored version. */
export function filesHolding(store: Store, text: string): string[] {
  return sql(store).values<string>(
    `SELECT DISTINCT o.ref FROM chunks c JOIN passages p ON p.seq = c.passage JOIN origins o ON o.id = p.origin
     WHERE instr(c.text, ?)`,
    text,
  )
}

/** Deletes every stored version of a file. The next catch-up reads it again, less its purged lines. */
export function eraseFile(store: Store, path: string): void {
  for (const tree of sql(store).values<number>('SELECT tree FROM tree_files WHERE path = ?', path)) {
    dropFile(store, tree, path)
    writeMark(store, tree, undefined)
  }
}

/** Returns the ids of passages that quote this text within a longer one, and of facts that keep a part of it, if it is a turn. */
export function passagesQuoting(store: Store, text: string): string[] {
  return sql(store).values<string>(
    `SELECT DISTINCT id FROM passages WHERE seq IN (
       SELECT passage FROM journal WHERE instr(text, @text) UNION SELECT passage FROM chunks WHERE instr(text, @text)
       UNION SELECT j.passage FROM evidence e JOIN journal j ON j.passage = e.fact
       WHERE e.kind = 'session' AND instr(@text, j.text))`,
    { text },
  )
}

/** Rewrites a memory so that no deleted text is left in its indexes, free pages or WAL. */
export function scrubStore(store: Store): void {
  store.write(() => {
    compactIndexes(store)
    pruneVocabulary(store)
  })
  scrub(sql(store))
}
