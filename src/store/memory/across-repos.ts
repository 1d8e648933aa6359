import type { Filter } from './gate'
import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Returns the paths outside the repo, under a folder, that something in a store rests on. They are not for showing. */
export function outsidePathsUnder(store: Store, folder: string): string[] {
  return sql(store).values<string>(
    "SELECT path FROM paths WHERE path >= @folder || '/' AND path < @folder || '0'",
    { folder },
  )
}

/** Returns this memory's copies of a turn that another has. A session in the folder above two repos can be in both. */
export function copiesOfTurn(scope: Scope, { kind, ref, text }: Passage, filter?: Filter): Passage[] {
  const where = "o.kind = 'session' AND o.ref = @ref AND j.text = @text"
  return kind === 'session' ? selectPassages(scope, { where, values: { ref, text }, filter }) : []
}

/** Returns a repo's facts that a workspace's fact may have been promoted from, archived as they are. */
export function originalsOfFact(scope: Scope, { text }: Passage): Passage[] {
  const where = "o.kind = 'fact' AND j.text = @text"
  return selectPassages(scope, { where, values: { text }, filter: { archived: true } })
}

/** A session, and when it first touched a marked path. */
export type SessionMark = [session: string, at: number]

/** Returns the sessions that touched one of this store's marked paths, or one of these. */
export function sessionMarks(store: Store, paths: readonly string[]): SessionMark[] {
  return sql(store)
    .all<{ session: string; at: number }>(
      `SELECT session, at FROM marked_sessions UNION ALL
       SELECT o.ref, min(o.at) FROM json_each(?) given CROSS JOIN paths t ON t.path = given.value
       CROSS JOIN origin_paths op ON op.path = t.id CROSS JOIN origins o ON o.id = op.origin WHERE o.kind = 'session' GROUP BY o.ref`,
      JSON.stringify(paths),
    )
    .map(({ session, at }) => [session, at])
}

/** Returns the passages that rest on one of some paths or follow a mark in their session, and the facts distilled from them. */
export function passagesTouching(
  store: Store,
  paths: readonly string[],
  marks: readonly SessionMark[],
): number[] {
  return sql(store).values<number>(
    `WITH found AS (SELECT seq, id FROM passages WHERE NOT private AND origin IN (
       SELECT op.origin FROM json_each(?) given CROSS JOIN paths t ON t.path = given.value CROSS JOIN origin_paths op ON op.path = t.id
       UNION SELECT o.id FROM json_each(?) mark CROSS JOIN origins o
         ON o.kind = 'session' AND o.ref = mark.value ->> 0 AND o.at >= mark.value ->> 1))
     SELECT seq FROM found UNION
     SELECT p.seq FROM (SELECT 1 FROM found LIMIT 1) CROSS JOIN facts f CROSS JOIN passages p ON p.seq = f.passage
     WHERE p.within IN (SELECT id FROM found)`,
    JSON.stringify(paths),
    JSON.stringify(marks),
  )
}
