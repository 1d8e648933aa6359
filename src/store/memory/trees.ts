import type { FileVersion } from '../../repo/commits'
import { nameInClone } from './clone-store'
import { sql } from './sql'
import type { Store } from './store'
import type { TreeName } from './tree-names'
import { releaseFile } from './write-files'

/** True for a row of `trees` that holds all the local branches of some clone. */
export const IS_HISTORY = "name IN ('history', CAST(name AS INTEGER) || '/history')"

export type TreeFile = {
  path: string
  /** The path as the disk spells it. */
  name: string
  /** The file's times and size when it was read; for a branch, its blob. */
  stamp: string
  editedAt?: number | undefined
}

/** Each clone has its own branches. A worktree's path, or a commit, says which tree is meant by itself. */
function stored(store: Store, name: TreeName): string {
  return name === 'history' || name.startsWith('branch:') ? nameInClone(store, name) : name
}

/** Returns a tree's id, or 0, which has no files or commits, if it was never read. */
export function findTree(store: Store, name: TreeName): number {
  return sql(store).value<number>('SELECT id FROM trees WHERE name = ?', stored(store, name)) ?? 0
}

export function ensureTree(store: Store, name: TreeName): number {
  if (!findTree(store, name))
    sql(store).run('INSERT OR IGNORE INTO trees (name) VALUES (?)', stored(store, name))
  return findTree(store, name)
}

/** Returns what its source noted when it last finished reading the tree. */
export function readMark<Mark>(store: Store, name: TreeName): Mark | undefined {
  const json = sql(store).value<string | null>('SELECT mark FROM trees WHERE name = ?', stored(store, name))
  return json ? (JSON.parse(json) as Mark) : undefined
}

export function writeMark(store: Store, tree: number, mark: object | undefined): void {
  sql(store).run('UPDATE trees SET mark = ? WHERE id = ?', mark ? JSON.stringify(mark) : null, tree)
}

/** Notes where a reader is taking a tree. Until it arrives there is no mark, so a read cut short is done again in full. */
export function aimTree(store: Store, tree: number, aim: string): void {
  sql(store).run('UPDATE trees SET aim = ?, mark = NULL WHERE id = ?', aim, tree)
}

export function isAimedAt(store: Store, tree: number, aim: string): boolean {
  return sql(store).value('SELECT aim FROM trees WHERE id = ?', tree) === aim
}

/** Returns the disk name and stamp of each file in a tree, or of just the ones at `paths`. */
export function fileStamps(
  store: Store,
  tree: number,
  paths?: readonly string[],
): [name: string, stamp: string][] {
  const query = 'SELECT json_group_array(json_array(name, stamp)) FROM tree_files WHERE tree = ?'
  const json = paths
    ? sql(store).value<string>(
        `${query} AND path IN (SELECT value FROM json_each(?))`,
        tree,
        JSON.stringify(paths),
      )
    : sql(store).value<string>(query, tree)
  return JSON.parse(json ?? '[]')
}

/** Returns the stamp and blob of each file in a tree, or of just the ones at `paths`, by path. */
export function treeFiles(
  store: Store,
  tree: number,
  paths?: readonly string[],
): Map<string, { stamp: string; blob: string }> {
  const rows = sql(store).all<{ path: string; stamp: string; blob: string }>(
    `SELECT f.path, f.stamp, o.version AS blob FROM tree_files f JOIN origins o ON o.id = f.origin WHERE f.tree = ?
     ${paths ? 'AND f.path IN (SELECT value FROM json_each(?))' : ''}`,
    tree,
    ...(paths ? [JSON.stringify(paths)] : []),
  )
  return new Map(rows.map((row) => [row.path, row]))
}

/** Makes `origin` the tree's one version of its path. */
export function putFile(
  store: Store,
  tree: number,
  origin: number,
  { path, name, stamp, editedAt }: TreeFile,
): void {
  const replaced = sql(store).value<number>(
    'SELECT origin FROM tree_files WHERE tree = ? AND path = ?',
    tree,
    path,
  )
  const edited = editedAt === undefined ? null : Math.round(editedAt)
  sql(store).run(
    'INSERT OR REPLACE INTO tree_files VALUES (?, ?, ?, ?, ?, ?)',
    tree,
    path,
    origin,
    name,
    stamp,
    edited,
  )
  if (replaced !== undefined) releaseFile(store, replaced)
}

export function dropFile(store: Store, tree: number, path: string): void {
  const origin = sql(store).value<number>(
    'DELETE FROM tree_files WHERE tree = ? AND path = ? RETURNING origin',
    tree,
    path,
  )
  if (origin !== undefined) releaseFile(store, origin)
}

/** Returns the sha of the first commit that the store read. */
export function firstCommit(store: Store): string | undefined {
  return sql(store).value<string>("SELECT ref FROM origins WHERE +kind = 'commit' ORDER BY id LIMIT 1")
}

/** Returns the sha of each commit in a tree. */
export function treeCommits(store: Store, tree: number): string[] {
  return sql(store).values<string>(
    'SELECT o.ref FROM tree_commits m JOIN origins o ON o.id = m.origin WHERE m.tree = ?',
    tree,
  )
}

export function putCommit(store: Store, tree: number, origin: number): void {
  sql(store).run('INSERT OR IGNORE INTO tree_commits VALUES (?, ?)', tree, origin)
}

/** Takes a commit out of a tree's answers. The journal keeps it. */
export function dropCommit(store: Store, tree: number, sha: string): void {
  const origin = "(SELECT id FROM origins WHERE kind = 'commit' AND ref = ?)"
  sql(store).run(`DELETE FROM tree_commits WHERE tree = ? AND origin = ${origin}`, tree, sha)
}

/** Returns the top folder of each worktree that was read, in any clone. */
export function worktreesRead(store: Store): string[] {
  return sql(store).values(
    "SELECT substr(name, length('worktree:') + 1) FROM trees WHERE name GLOB 'worktree:*'",
  )
}

/** Deletes a worktree's tree, and the files that only it had. */
export function dropWorktree(store: Store, root: string): void {
  dropTree(store, findTree(store, `worktree:${root}`))
  sql(store).run('DELETE FROM state WHERE name IN (?, ?)', `read:${root}`, `branches:${root}`)
}

/** Returns the number of each clone whose history was read. */
export function clonesRead(store: Store): number[] {
  return sql(store).values(`SELECT CAST(name AS INTEGER) FROM trees WHERE ${IS_HISTORY}`)
}

/** Deletes the trees of this clone's history and shared branches. */
export function dropBranches(store: Store): void {
  for (const tree of [findTree(store, 'history'), ...branchTrees(store).map(({ tree }) => tree)])
    dropTree(store, tree)
}

function dropTree(store: Store, tree: number): void {
  for (const path of treeFiles(store, tree).keys()) dropFile(store, tree, path)
  sql(store).run('DELETE FROM trees WHERE id = ?', tree)
}

/** Returns the tree of each of this clone's branches that was ever shared. */
export function branchTrees(store: Store): { tree: number; branch: string }[] {
  return sql(store).all(
    "SELECT id AS tree, substr(name, length(@start) + 1) AS branch FROM trees WHERE name GLOB @start || '*'",
    { start: nameInClone(store, 'branch:') },
  )
}

/** Returns the files of a tree that have a private passage. */
export function privateFiles(store: Store, tree: number): FileVersion[] {
  return sql(store).all(
    `SELECT f.path, o.version AS blob FROM tree_files f JOIN origins o ON o.id = f.origin
     WHERE f.tree = ? AND EXISTS (SELECT 1 FROM passages p WHERE p.origin = o.id AND p.private)`,
    tree,
  )
}
