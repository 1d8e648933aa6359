import type { Database } from '../database'
import { releaseFile } from './write-files'

export type TreeName = 'history' | `branch:${string}` | `worktree:${string}`

export type TreeFile = {
  path: string
  /** The path as the disk spells it. */
  name: string
  /** The file's times and size when it was read; for a branch, its blob. */
  stamp: string
  editedAt?: number | undefined
}

/** Returns a tree's id, or 0, which has no files or commits, if it was never read. */
export function findTree(db: Database, name: TreeName): number {
  return db.value<number>('SELECT id FROM trees WHERE name = ?', name) ?? 0
}

export function ensureTree(db: Database, name: TreeName): number {
  if (!findTree(db, name)) db.run('INSERT OR IGNORE INTO trees (name) VALUES (?)', name)
  return findTree(db, name)
}

/** Returns what its source noted when it last finished reading the tree. */
export function readMark<Mark>(db: Database, name: TreeName): Mark | undefined {
  const json = db.value<string | null>('SELECT mark FROM trees WHERE name = ?', name)
  return json ? (JSON.parse(json) as Mark) : undefined
}

export function writeMark(db: Database, tree: number, mark: object | undefined): void {
  db.run('UPDATE trees SET mark = ? WHERE id = ?', mark ? JSON.stringify(mark) : null, tree)
}

/** Notes where a reader is taking a tree. Until it arrives there is no mark, so a read cut short is done again in full. */
export function aimTree(db: Database, tree: number, aim: string): void {
  db.run('UPDATE trees SET aim = ?, mark = NULL WHERE id = ?', aim, tree)
}

export function isAimedAt(db: Database, tree: number, aim: string): boolean {
  return db.value('SELECT aim FROM trees WHERE id = ?', tree) === aim
}

/** Returns the disk name and stamp of each file in a tree, or of just the ones at `paths`. */
export function fileStamps(
  db: Database,
  tree: number,
  paths?: readonly string[],
): [name: string, stamp: string][] {
  const sql = 'SELECT json_group_array(json_array(name, stamp)) FROM tree_files WHERE tree = ?'
  const json = paths
    ? db.value<string>(`${sql} AND path IN (SELECT value FROM json_each(?))`, tree, JSON.stringify(paths))
    : db.value<string>(sql, tree)
  return JSON.parse(json ?? '[]')
}

/** Returns the stamp and blob of each file in a tree, by path. */
export function treeFiles(db: Database, tree: number): Map<string, { stamp: string; blob: string }> {
  const rows = db.all<{ path: string; stamp: string; blob: string }>(
    'SELECT f.path, f.stamp, o.version AS blob FROM tree_files f JOIN origins o ON o.id = f.origin WHERE f.tree = ?',
    tree,
  )
  return new Map(rows.map((row) => [row.path, row]))
}

/** Makes `origin` the tree's one version of its path. */
export function putFile(
  db: Database,
  tree: number,
  origin: number,
  { path, name, stamp, editedAt }: TreeFile,
): void {
  const replaced = db.value<number>('SELECT origin FROM tree_files WHERE tree = ? AND path = ?', tree, path)
  const edited = editedAt === undefined ? null : Math.round(editedAt)
  db.run(
    'INSERT OR REPLACE INTO tree_files VALUES (?, ?, ?, ?, ?, ?)',
    tree,
    path,
    origin,
    name,
    stamp,
    edited,
  )
  if (replaced !== undefined) releaseFile(db, replaced)
}

export function dropFile(db: Database, tree: number, path: string): void {
  const origin = db.value<number>(
    'DELETE FROM tree_files WHERE tree = ? AND path = ? RETURNING origin',
    tree,
    path,
  )
  if (origin !== undefined) releaseFile(db, origin)
}

/** Returns the sha of each commit in a tree. */
export function treeCommits(db: Database, tree: number): string[] {
  return db.values<string>(
    'SELECT o.ref FROM tree_commits m JOIN origins o ON o.id = m.origin WHERE m.tree = ?',
    tree,
  )
}

export function putCommit(db: Database, tree: number, origin: number): void {
  db.run('INSERT OR IGNORE INTO tree_commits VALUES (?, ?)', tree, origin)
}

/** Takes a commit out of a tree's answers. The journal keeps it. */
export function dropCommit(db: Database, tree: number, sha: string): void {
  const origin = "(SELECT id FROM origins WHERE kind = 'commit' AND ref = ?)"
  db.run(`DELETE FROM tree_commits WHERE tree = ? AND origin = ${origin}`, tree, sha)
}

/** Deletes the trees of worktrees that are gone, and the files that only they had. */
export function dropWorktreesExcept(db: Database, roots: readonly string[]): void {
  const trees = db.all<{ id: number; name: string }>(
    "SELECT id, name FROM trees WHERE name GLOB 'worktree:*'",
  )
  for (const { id } of trees.filter(({ name }) => !roots.includes(name.slice('worktree:'.length)))) {
    for (const path of treeFiles(db, id).keys()) dropFile(db, id, path)
    db.run('DELETE FROM trees WHERE id = ?', id)
  }
}
