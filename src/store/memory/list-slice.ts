import { gate } from './gate'
import type { Passage } from './passage'
import type { FolderGrant, Scope } from './scope'
import type { ItemKind } from './slice-item'
import { sql } from './sql'
import { treeUntil } from './tree-names'

/** One origin as a teammate's scope shows it, without its text. Ids follow from text, so this changes when that does. */
export type Listed = {
  origin: number
  kind: ItemKind
  ref: string
  version: string
  at: number
  host: string | null
  skipped: string | null
  passages: [seq: number, id: string][]
  trees: string[]
  paths: [path: string, edited: number][]
  /** Null if it rests on no path that is kept back; otherwise whether all of those are companions. */
  onlyCompanions: number | null
}

const PAGE = 500

/** Yields, a page at a time, every origin of a kind that has a passage which the teammate sees. */
export function* listOrigins(scope: Scope, kind: ItemKind): Generator<Listed[]> {
  for (let after = 0; ; ) {
    const origins = sql(scope).values<number>(
      `SELECT id FROM origins WHERE id > ? AND +kind = ? ORDER BY id LIMIT ${PAGE}`,
      after,
      kind,
    )
    if (origins.length === 0) return
    yield describeOrigins(scope, origins)
    after = origins.at(-1) as number
  }
}

/** Two clones may each share a branch of one name. No branch has a colon in its own. */
export function branchInSlice({ clone, branch }: FolderGrant): string {
  return clone ? `${clone}:${branch}` : branch
}

/** Returns the trees whose commits and files some grants show. */
export function treesOf(grants: readonly Pick<FolderGrant, 'branch' | 'formerly'>[]): string[] {
  return grants.flatMap(({ branch, formerly = [] }) => [
    `branch:${branch}`,
    ...formerly.map(({ commit }) => treeUntil(branch, commit)),
  ])
}

/** Returns those of some facts that the teammate sees. */
export function listFactsAmong(scope: Scope, ids: readonly string[]): Listed[] {
  const query = `SELECT o.id FROM json_each(?) given CROSS JOIN origins o WHERE o.kind = 'fact' AND o.ref = given.value`
  return describeOrigins(scope, sql(scope).values<number>(query, JSON.stringify(ids)))
}

/** Returns those of some origins that have a passage which the teammate sees. */
export function describeOrigins(scope: Scope, origins: readonly number[]): Listed[] {
  const { where, pathShown, values } = gate(scope)
  const grants = scope.reader === 'teammate' ? scope.grants : []
  const trees = grants.flatMap((grant) => {
    const { tree, branch, formerly = [] } = grant
    const ids = [
      tree,
      ...formerly.map(({ commit }) =>
        sql(scope).value<number>('SELECT id FROM trees WHERE name = ?', treeUntil(branch, commit)),
      ),
    ]
    return treesOf([{ branch: branchInSlice(grant), formerly }]).map((name, at) => [ids[at], name])
  })
  const ofPaths = (what: string, condition: string): string =>
    `(SELECT ${what} FROM origin_paths op JOIN paths t ON t.id = op.path WHERE op.origin = o.id AND ${condition})`
  return sql(scope)
    .values<string>(
      `SELECT json_object('origin', o.id, 'kind', o.kind, 'ref', o.ref, 'version', o.version, 'at', o.at,
         'host', o.host, 'skipped', o.skipped, 'passages', json_group_array(json_array(p.seq, p.id) ORDER BY p.seq),
         'trees', json((SELECT json_group_array(DISTINCT tree.value ->> 1) FROM json_each(@trees) tree WHERE
           EXISTS (SELECT 1 FROM tree_commits m WHERE m.origin = o.id AND m.tree = tree.value ->> 0) OR
           EXISTS (SELECT 1 FROM tree_files m WHERE m.origin = o.id AND m.tree = tree.value ->> 0))),
         'paths', json(${ofPaths('json_group_array(json_array(t.path, op.edited) ORDER BY t.path)', pathShown)}),
         'onlyCompanions', ${ofPaths('min(t.companion)', `NOT ${pathShown}`)})
       FROM json_each(@origins) wanted CROSS JOIN origins o CROSS JOIN passages p
       WHERE o.id = wanted.value AND p.origin = o.id AND ${where} GROUP BY o.id`,
      { ...values, origins: JSON.stringify(origins), trees: JSON.stringify(trees) },
    )
    .map((json) => JSON.parse(json))
}

/** Returns every path that the session of an exchange had touched by then, private ones too. It is not for showing. */
export function touchedBy(scope: Scope, { origin, ref, at }: Listed): string[] {
  return sql(scope).values<string>(
    `SELECT DISTINCT t.path FROM origins e JOIN origin_paths op ON op.origin = e.id JOIN paths t ON t.id = op.path
     WHERE e.kind = 'session' AND e.ref = ? AND (e.at, e.id) <= (?, ?)`,
    ref,
    at,
    origin,
  )
}

/** Returns the imports of a chunk, and the chunk of a symbol, for passages that a scope gave. */
export function codeDetailsOf(
  scope: Scope,
  { seq }: Passage,
): { imports: string[]; chunk: number | undefined } {
  return {
    imports: sql(scope).values<string>('SELECT specifier FROM imports WHERE chunk = ?', seq),
    chunk: sql(scope).value<number>('SELECT chunk FROM symbols WHERE passage = ?', seq),
  }
}
