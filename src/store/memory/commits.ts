import { sortOrigin } from './privacy'
import { eraseFromJournal } from './purge'
import { noteResidue } from './residue'
import { sql } from './sql'
import type { Store } from './store'
import { IS_HISTORY, writeMark } from './trees'
import type { Writer } from './write-passages'
import { deletePassage, restOn } from './write-passages'

/**
 * Why a stored commit is not served as others are. `shallow`: git cannot yet say what it touched, so it rests
 * on every path, or on unknown ones. `erased`: its text is gone.
 */
export type CommitState = 'shallow' | 'erased'

export type StoredCommit = { origin: number; sha: string; state: CommitState | null }

const COMMITS = "SELECT id AS origin, ref AS sha, skipped AS state FROM origins o WHERE kind = 'commit'"

/** Returns a commit's origin, unless it was never read or its text was erased since. */
export function findCommit(store: Store, sha: string): number | undefined {
  return sql(store).get<StoredCommit>(`${COMMITS} AND ref = ? AND skipped IS NOT 'erased'`, sha)?.origin
}

/** Returns up to two commits whose sha starts so, whether or not a branch reaches them. */
export function commitsStarting(store: Store, prefix: string): StoredCommit[] {
  return sql(store).all(`${COMMITS} AND ref >= @prefix AND ref < @prefix || 'g' LIMIT 2`, { prefix })
}

export function shallowCommits(store: Store): StoredCommit[] {
  return sql(store).all(`${COMMITS} AND skipped = 'shallow'`)
}

/** Returns the commits in no special state: first those that rest on most paths, or those read first. */
export function ordinaryCommits(store: Store, first: 'widest' | 'earliest'): StoredCommit[] {
  const order = first === 'widest' ? '(SELECT count(*) FROM origin_paths WHERE origin = o.id) DESC' : 'id'
  return sql(store).all(`${COMMITS} AND skipped IS NULL ORDER BY ${order}`)
}

export function setCommitState(store: Store, origin: number, state: CommitState | null): void {
  sql(store).run('UPDATE origins SET skipped = ? WHERE id = ?', state, origin)
}

/** Keeps a commit out of the shares that were made before an edition. */
export function setCommitEdition(store: Store, origin: number, edition: number): void {
  sql(store).run('UPDATE passages SET edition = ? WHERE origin = ?', edition, origin)
}

export function pathsOfCommit(store: Store, origin: number): string[] {
  const query = 'SELECT t.path FROM origin_paths op JOIN paths t ON t.id = op.path WHERE op.origin = ?'
  return sql(store).values<string>(query, origin)
}

/** Rests a commit on just these paths, and sorts it again. */
export function refileCommit(writer: Writer, origin: number, paths: readonly string[]): void {
  sql(writer.store).run('DELETE FROM origin_paths WHERE origin = ?', origin)
  for (const path of paths) restOn(writer, origin, path)
  sortOrigin(writer.store, origin)
}

/** Deletes the text of each commit with a private passage that no clone's history has. */
export function eraseLostPrivateCommits(store: Store): void {
  const origins = sql(store).values<number>(
    `SELECT DISTINCT origin FROM passages p WHERE kind = 'commit' AND private
     AND NOT EXISTS (SELECT 1 FROM tree_commits m WHERE m.origin = p.origin 
       AND m.tree IN (SELECT id FROM trees WHERE ${IS_HISTORY}))`,
  )
  for (const origin of origins) {
    // A shared branch that was last read while it had the commit is compared afresh.
    const query = 'DELETE FROM tree_commits WHERE origin = ? RETURNING tree'
    for (const tree of sql(store).values<number>(query, origin)) writeMark(store, tree, undefined)
    for (const seq of sql(store).values<number>('SELECT seq FROM passages WHERE origin = ?', origin)) {
      eraseFromJournal(store, seq)
      deletePassage(store, seq)
    }
    setCommitState(store, origin, 'erased')
    noteResidue(store)
  }
}
