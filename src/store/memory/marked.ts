import type { FileText } from '../../text/copied-lines'
import { PASSAGES } from './gate'
import { MARKED_BY_HAND } from './privacy'
import { sql } from './sql'
import type { Store } from './store'

/** A marked path, with the first and last stored commits that touched it. */
export type MarkedPath = { path: string; first: string | null; last: string | null }

const commitAt = (end: 'ASC' | 'DESC'): string => `(
  SELECT o.ref FROM origin_paths op JOIN origins o ON o.id = op.origin
  WHERE op.path = t.id AND o.kind = 'commit' ORDER BY o.at ${end}, o.id ${end} LIMIT 1)`

/** Returns every path of the repo that the store has met and the owner has marked, the last met first. */
export function markedPaths(store: Store): MarkedPath[] {
  return sql(store).all(
    `SELECT path, ${commitAt('ASC')} AS first, ${commitAt('DESC')} AS last FROM paths t
     WHERE privacy = ${MARKED_BY_HAND} AND substr(path, 1, 1) <> '/' ORDER BY id DESC`,
  )
}

/** Returns the paths of the stored files that the owner has not marked. */
export function unmarkedFiles(store: Store): string[] {
  return sql(store).values<string>(
    `SELECT DISTINCT o.ref FROM origins o JOIN paths t ON t.path = o.ref
     WHERE o.kind = 'file' AND t.privacy <> ${MARKED_BY_HAND}`,
  )
}

/** Yields what is stored of each file, all its versions together. It is for working out what is private. */
export function* storedTexts(store: Store, paths: Iterable<string>): Generator<FileText> {
  for (const path of paths) {
    const text = sql(store).value<string | null>(
      `SELECT group_concat(c.text, char(10)) FROM ${PASSAGES} JOIN chunks c ON c.passage = p.seq
       WHERE o.kind = 'file' AND o.ref = ?`,
      path,
    )
    if (text) yield { path, text }
  }
}

/** Returns whether the store met one path later than another. */
export function cameAfter(store: Store, path: string, other: string): boolean {
  const idOf = '(SELECT id FROM paths WHERE path = ?)'
  return sql(store).value(`SELECT ${idOf} > ${idOf}`, path, other) === 1
}

/** Returns each marked path of the repo, and whether a worktree has it just as it was committed. */
export function markedIn(store: Store, tree: number): { path: string; isAsCommitted: number }[] {
  return sql(store).all(
    `SELECT t.path, EXISTS (SELECT 1 FROM tree_files f WHERE f.tree = ? AND f.path = t.path AND f.edited_at IS NULL) AS isAsCommitted
     FROM paths t WHERE privacy = ${MARKED_BY_HAND} AND substr(t.path, 1, 1) <> '/'`,
    tree,
  )
}
