import { gate, PASSAGES } from './gate'
import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'

export type ImportRow = { path: string; specifier: string }

/** A file is visible when one of its chunks is. The `+` keeps SQLite on the index of origins. */
const fileIsVisible = (where: string): string =>
  `o.kind = 'file' AND EXISTS (SELECT 1 FROM passages p WHERE p.origin = o.id AND +p.kind = 'file' AND ${where})`

const underPath = (path: string): string =>
  path === '.'
    ? 'true'
    : "o.ref >= @path AND o.ref < @path || '0' AND (o.ref = @path OR o.ref >= @path || '/')"

/** Returns the files that the reader sees, in order: all, or those at or under `path`. */
export function visibleFiles(scope: Scope, path: string = '.'): string[] {
  const { where, values } = gate(scope)
  return sql(scope).values<string>(
    `SELECT DISTINCT o.ref FROM origins o
     WHERE ${underPath(path)} AND ${fileIsVisible(where)}
     ORDER BY o.ref`,
    { ...values, path },
  )
}

/** Returns whether the reader sees a file at or under this path. */
export function seesPath(scope: Scope, path: string): boolean {
  const { where, values } = gate(scope)
  const query = `SELECT 1 FROM origins o WHERE ${underPath(path)} AND ${fileIsVisible(where)}`
  return sql(scope).value(query, { ...values, path }) !== undefined
}

/** Returns git's hash of the version of a file that the reader sees. */
export function blobOf(scope: Scope, path: string): string | undefined {
  const { where, values } = gate(scope)
  const query = `SELECT o.version FROM origins o WHERE o.ref = @path AND ${fileIsVisible(where)}`
  return sql(scope).value<string>(query, { ...values, path })
}

/** Returns whether the reader sees a file with this content under any name. */
export function seesBlob(scope: Scope, blob: string): boolean {
  const { where, values } = gate(scope)
  const query = `SELECT 1 FROM origins o WHERE o.version = @blob AND ${fileIsVisible(where)}`
  return sql(scope).value(query, { ...values, blob }) !== undefined
}

/** Returns the visible symbols of a file, in order. */
export function symbolsOfFile(scope: Scope, path: string): Passage[] {
  const where = "o.kind = 'file' AND o.ref = @path AND p.kind = 'symbol'"
  return selectPassages(scope, { where, values: { path }, rest: 'ORDER BY s.line, p.seq' })
}

/** Returns the visible definitions of exactly this name. */
export function symbolsNamed(scope: Scope, name: string): Passage[] {
  const where = 'p.seq IN (SELECT passage FROM symbols WHERE name = @name)'
  return selectPassages(scope, { where, values: { name }, rest: 'ORDER BY o.ref, s.line LIMIT 200' })
}

/** Returns every import written in a visible chunk. */
export function visibleImports(scope: Scope): ImportRow[] {
  const { where, values } = gate(scope)
  return sql(scope).all<ImportRow>(
    `SELECT o.ref AS path, i.specifier FROM imports i CROSS JOIN ${PASSAGES} WHERE p.seq = i.chunk AND ${where}`,
    values,
  )
}

export type Change = { sha: string; seq: number; paths: string[] }

/** Returns the newest visible commits, or those that touched one of `paths`, each with the paths it may show. */
export function recentChanges(scope: Scope, count: number, paths?: readonly string[]): Change[] {
  const { where, pathShown, values } = gate(scope)
  const touching = `o.id IN (SELECT op.origin FROM json_each(@paths) asked CROSS JOIN paths t CROSS JOIN origin_paths op
    WHERE (t.path = asked.value OR t.path >= asked.value || '/' AND t.path < asked.value || '0')
      AND op.path = t.id AND ${pathShown})`
  const rows = sql(scope).all<{ sha: string; seq: number; paths: string }>(
    `SELECT o.ref AS sha, (SELECT min(p.seq) FROM passages p WHERE p.origin = o.id AND ${where}) AS seq,
       (SELECT json_group_array(t.path) FROM origin_paths op JOIN paths t ON t.id = op.path
        WHERE op.origin = o.id AND ${pathShown}) AS paths
     FROM (SELECT * FROM origins o WHERE ${paths ? `+o.kind = 'commit' AND ${touching}` : "o.kind = 'commit'"}
       AND EXISTS (SELECT 1 FROM passages p WHERE p.origin = o.id AND ${where})
       ORDER BY o.at DESC, o.id DESC LIMIT @count) o`,
    { ...values, count, ...(paths && { paths: JSON.stringify(paths) }) },
  )
  return rows.map((row) => ({ ...row, paths: (JSON.parse(row.paths) as string[]).sort() }))
}
