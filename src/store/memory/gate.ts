import { CURRENT_EDITION } from '../../edition'
import type { SourceKind } from '../../reply'
import { isWithin } from '../../repo/paths'
import type { SqlValue } from '../database'
import type { FolderGrant, Scope } from './scope'
import { treeUntil } from './tree-names'

/** Narrows a scope, or opens its archive. It never shows what the scope's reader may not see. */
export type Filter = {
  kinds?: readonly SourceKind[] | undefined
  /** Only passages that rest on this file or folder. */
  path?: string | undefined
  since?: number | undefined
  /** Only what had been written, and not yet retired, at this time. */
  asOf?: number | undefined
  /** Include what was forgotten or superseded. Teammates never get what was forgotten. */
  archived?: boolean | undefined
}

export type Gate = {
  /** True for a row of `passages p JOIN origins o` that the reader may see. */
  where: string
  /** True for a row of `paths t` that may be named to the reader. */
  pathShown: string
  /** True for a row of `archive a` that the reader may know of. */
  entryShown: string
  values: Record<string, SqlValue>
}

type Bind = (value: SqlValue) => string

/** The join that `Gate.where` is written against. */
export const PASSAGES = 'passages p JOIN origins o ON o.id = p.origin'

/** One reply runs the same few gates many times. */
const built = new WeakMap<Scope, Map<string, Gate>>()

/** Returns the SQL that admits just what this reader sees. Every query for content goes through it. */
export function gate(scope: Scope, filter: Filter = {}): Gate {
  const gates = built.get(scope) ?? new Map<string, Gate>()
  const key = JSON.stringify(filter)
  const found = gates.get(key) ?? buildGate(scope, filter)
  built.set(scope, gates.set(key, found))
  return found
}

function buildGate(scope: Scope, filter: Filter): Gate {
  const values: Gate['values'] = {}
  let bound = 0
  const bind: Bind = (value) => {
    values[`gate${bound}`] = value
    return `@gate${bound++}`
  }
  const folders = scope.reader === 'teammate' ? scope.grants.map(({ folder }) => folder) : ['.']
  const formerNames = scope.reader === 'teammate' ? wasInside(scope.grants, 'fo', bind) : []
  const pathShown = anyOf([
    within('t.path', folders, bind),
    ...formerNames.map(
      (condition) => `EXISTS (SELECT 1 FROM origin_paths fp JOIN origins fo ON fo.id = fp.origin
        WHERE fp.path = t.id AND ${condition})`,
    ),
  ])
  const { heldPaths, hidden } = scope
  const reach = scope.reader === 'teammate' ? granted(scope.grants, bind) : checkedOut(scope, bind)
  const sees = scope.reader === 'owner' ? reach : `NOT p.private AND ${reach}`
  const entryShown = archiveEntryShown(scope, sees, filter.asOf, bind)
  const conditions = [
    sees,
    heldPaths.length > 0 && `NOT ${restsOn(held(heldPaths, bind))}`,
    hidden.length > 0 && `p.seq NOT IN (SELECT value FROM json_each(${bind(JSON.stringify(hidden))}))`,
    notArchived(scope, filter, entryShown, bind),
    filter.kinds && `p.kind IN (${filter.kinds.map(bind).join()})`,
    filter.path !== undefined && restsOn(`${pathShown} AND ${within('t.path', [filter.path], bind)}`),
    // A file is dated by its commits, so its dates are checked after the gate.
    filter.since !== undefined && `(o.kind = 'file' OR p.at >= ${bind(filter.since)})`,
    filter.asOf !== undefined && `(o.kind = 'file' OR p.at <= ${bind(filter.asOf)})`,
  ]
  return { where: conditions.filter(Boolean).join(' AND '), pathShown, entryShown, values }
}

/** Returns whether a path that does not come from a passage, such as a claim's, may be named to the reader. */
export function mayName(scope: Scope, path: string): boolean {
  if (scope.isPrivatePath?.(path)) return false
  return (
    scope.reader !== 'teammate' ||
    scope.grants
      .flatMap((grant) => [grant, ...(grant.formerly ?? [])])
      .some(({ folder }) => isWithin(path, folder))
  )
}

/** Returns SQL that is true if origin `o` rests on a path `t` that meets the condition. */
export function restsOn(condition: string): string {
  return `EXISTS (SELECT 1 FROM origin_paths op JOIN paths t ON t.id = op.path WHERE op.origin = o.id AND ${condition})`
}

/** Returns SQL that is true if the session of exchange `o` had by then touched such a path `t`. */
function touchedByThen(condition: string): string {
  return `EXISTS (
    SELECT 1 FROM origins e JOIN origin_paths op ON op.origin = e.id JOIN paths t ON t.id = op.path
    WHERE e.kind = 'session' AND e.ref = o.ref AND (e.at, e.id) <= (o.at, o.id) AND ${condition})`
}

const inTree = (table: string, tree: string): string =>
  `EXISTS (SELECT 1 FROM ${table} m WHERE m.origin = o.id AND m.tree = ${tree})`

const anyOf = (conditions: readonly string[]): string => `(${conditions.join(' OR ') || 'false'})`

/** A range rather than LIKE, which ignores case and reads `_` as a wildcard. '0' sorts just after '/'. */
function within(column: string, folders: readonly string[], bind: Bind): string {
  return anyOf(
    folders.map((folder) => {
      if (folder === '.') return `substr(${column}, 1, 1) <> '/'`
      const name = bind(folder)
      return `(${column} >= ${name} || '/' AND ${column} < ${name} || '0' OR ${column} = ${name})`
    }),
  )
}

/** Returns, for each name that a granted folder once had, SQL that is true if path `t` was in it for this origin. */
function wasInside(grants: readonly FolderGrant[], origin: string, bind: Bind): string[] {
  return grants.flatMap(({ branch, formerly = [] }) =>
    formerly.map(
      ({ folder, commit, until }) => `${within('t.path', [folder], bind)} AND CASE ${origin}.kind
        WHEN 'file' THEN false
        WHEN 'commit' THEN EXISTS (SELECT 1 FROM tree_commits m JOIN trees ON trees.id = m.tree
          WHERE m.origin = ${origin}.id AND trees.name = ${bind(treeUntil(branch, commit))})
        ELSE ${origin}.at <= ${bind(until)} END`,
    ),
  )
}

function held(paths: readonly string[], bind: Bind): string {
  const list = bind(JSON.stringify(paths.map((path) => path.toLowerCase())))
  return `EXISTS (SELECT 1 FROM json_each(${list}) h
    WHERE h.value IN ('.', t.folded) OR t.folded >= h.value || '/' AND t.folded < h.value || '0')`
}

function checkedOut({ worktree, history }: { worktree: number; history: number }, bind: Bind): string {
  return `CASE o.kind
    WHEN 'file' THEN ${inTree('tree_files', bind(worktree))}
    WHEN 'commit' THEN ${inTree('tree_commits', bind(history))} OR EXISTS (
      SELECT 1 FROM squashed q CROSS JOIN origins qo ON qo.kind = 'commit' AND qo.ref = q.squash
      CROSS JOIN tree_commits m ON m.origin = qo.id AND m.tree = ${bind(history)} WHERE q.sha = o.ref)
    ELSE true END`
}

type PlacedGrant = FolderGrant & { tree: number }

/** What came through a clone is judged only by the grants that were made since that clone came. */
function granted(grants: readonly PlacedGrant[], bind: Bind): string {
  const lastOf = ({ lastClone = Number.MAX_SAFE_INTEGER }: FolderGrant): number => lastClone
  return anyOf(
    [...new Set(grants.map(lastOf))].map((last) =>
      grantedUpTo(
        bind(last),
        grants.filter((grant) => lastOf(grant) >= last),
        bind,
      ),
    ),
  )
}

function grantedUpTo(lastClone: string, grants: readonly PlacedGrant[], bind: Bind): string {
  const inside = (some: readonly FolderGrant[]): string =>
    anyOf([
      within(
        't.path',
        some.map(({ folder }) => folder),
        bind,
      ),
      ...wasInside(some, 'o', bind),
    ])
  const onlyInside = (some: readonly FolderGrant[]): string =>
    `${restsOn('true')} AND NOT ${restsOn(`NOT ${inside(some)}`)}`
  const editionOf = ({ edition = CURRENT_EDITION }: FolderGrant): number => edition
  const withSessions = grants.filter(({ sessions }) => sessions)
  const withEveryFact = grants.filter(({ sessions, facts }) => sessions || facts === 'all')

  const files = grants.map(
    ({ folder, tree }) => `${within('o.ref', [folder], bind)} AND ${inTree('tree_files', bind(tree))}`,
  )
  const commits = grants.map((grant) => {
    // What a shallow clone's first commit touched is unknown, so only the whole repo is sure to cover it.
    const isPlaced = grant.folder === '.' ? 'true' : 'o.skipped IS NULL'
    const onBranch = `${isPlaced} AND p.edition <= ${bind(editionOf(grant))}
      AND ${inTree('tree_commits', bind(grant.tree))} AND ${restsOn(inside([grant]))}`
    if (grant.commits === 'touching') return onBranch
    const outside = `NOT ${inside(grants.filter(({ tree }) => tree === grant.tree))}`
    return `${onBranch} AND NOT ${restsOn(grant.commits === 'strict' ? outside : `${outside} AND NOT t.companion`)}`
  })
  // What a later edition finds a session to have touched can take a turn out of a share, but not put one in.
  const turns = [...new Set(withSessions.map(editionOf))].map((edition) => {
    const some = withSessions.filter((grant) => editionOf(grant) >= edition)
    const known = bind(edition)
    return `p.edition <= ${known} AND ${touchedByThen(`op.edition <= ${known}`)}
      AND NOT ${touchedByThen(`NOT ${inside(some)}`)}`
  })
  const factInside = (some: readonly FolderGrant[]): string =>
    some.some(({ folder, isTeam }) => isTeam && folder === '.')
      ? `NOT ${restsOn(`NOT ${inside(some)}`)}`
      : onlyInside(some)
  const vetoed = 'EXISTS (SELECT 1 FROM facts f WHERE f.passage = p.seq AND f.vetoed)'
  const approved = 'EXISTS (SELECT 1 FROM facts f WHERE f.passage = p.seq AND f.approved)'
  const wasInLaterClone = `EXISTS (SELECT 1 FROM origins e
    WHERE e.kind = 'session' AND e.ref = o.ref AND (e.at, e.id) <= (o.at, o.id) AND e.clone > ${lastClone})`
  const turnShared = `p.part IS NOT 'error' AND ${anyOf(turns)} AND NOT ${wasInLaterClone}`
  // The model that distilled a fact had read other turns too, so a shared turn is not enough without approval.
  const distilled = `${approved} AND EXISTS (
    SELECT 1 FROM (SELECT p.within AS id) turn CROSS JOIN ${PASSAGES} WHERE p.id = turn.id AND ${turnShared})`
  return `CASE o.kind
    WHEN 'file' THEN ${anyOf(files)}
    WHEN 'commit' THEN ${anyOf(commits)}
    WHEN 'fact' THEN o.clone <= ${lastClone} AND p.seq NOT IN (SELECT fact FROM notes) AND iif(
      p.within IS NULL, ${approved} AND ${factInside(grants)} OR NOT ${vetoed} AND ${factInside(withEveryFact)},
      ${onlyInside(grants)} AND ${distilled})
    WHEN 'session' THEN ${turnShared}
    ELSE false END`
}

function inForce(entry: string, asOf: number | undefined, bind: Bind): string {
  if (asOf === undefined) return `${entry}.restored_at IS NULL`
  const moment = bind(asOf)
  return `${entry}.at <= ${moment} AND coalesce(${entry}.restored_at > ${moment}, true)`
}

/** Returns SQL that is true if a version that came after archive entry `a` meets the condition. A null `seq` was forgotten. */
function someLater(condition: string, asOf: number | undefined, bind: Bind): string {
  return `EXISTS (
    WITH RECURSIVE later (seq) AS (
      SELECT a.successor UNION SELECT b.successor FROM later CROSS JOIN passages s ON s.seq = later.seq
      CROSS JOIN archive b ON b.passage = s.id WHERE ${inForce('b', asOf, bind)})
    SELECT 1 FROM later WHERE ${condition})`
}

/**
 * Were a hidden fact to retire a visible one, the gap would give it away. So some later version must
 * pass `sees`, or have been forgotten, which takes those before it from everyone.
 */
function archiveEntryShown({ reader }: Scope, sees: string, asOf: number | undefined, bind: Bind): string {
  if (reader === 'owner') return 'true'
  const isSeen = `EXISTS (SELECT 1 FROM ${PASSAGES} WHERE p.seq = later.seq AND ${sees})`
  return someLater(`later.seq IS NULL OR ${isSeen}`, asOf, bind)
}

function notArchived({ reader }: Scope, { asOf, archived }: Filter, entryShown: string, bind: Bind): string {
  const hiding = [
    ...(archived ? [] : [`${inForce('a', asOf, bind)} AND ${entryShown}`]),
    ...(reader === 'teammate'
      ? [`a.restored_at IS NULL AND ${someLater('later.seq IS NULL', undefined, bind)}`]
      : []),
  ]
  return `NOT EXISTS (SELECT 1 FROM archive a WHERE a.passage IN (p.id, p.within) AND ${anyOf(hiding)})`
}
