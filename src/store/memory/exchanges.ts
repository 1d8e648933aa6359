import { gate } from './gate'
import type { Passage } from './passage'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'

/** Returns the assistant's turns in a run of `seq` that end their exchange and have at most `longest` characters. */
export function shortClosingsBetween(scope: Scope, after: number, last: number, longest: number): Passage[] {
  return selectPassages(scope, {
    // A private turn may not change what is made of the others.
    where: `p.seq > @after AND p.seq <= @last AND +p.kind = 'session' AND p.part IS NULL AND j.author <> 'person'
      AND length(j.text) <= @longest
      AND NOT EXISTS (SELECT 1 FROM passages l WHERE l.origin = p.origin AND l.seq > p.seq AND NOT l.private)`,
    values: { after, last, longest },
    rest: 'ORDER BY p.seq',
    filter: { archived: true },
  })
}

/** Returns the person's turn that began the exchange of this one. */
export function requestOf(scope: Scope, { origin, seq }: Passage): Passage | undefined {
  return selectPassages(scope, {
    where: "p.origin = @origin AND +p.seq < @seq AND j.author = 'person'",
    values: { origin, seq },
    rest: 'ORDER BY +p.seq DESC LIMIT 1',
    filter: { archived: true },
  })[0]
}

/** Returns the person's turns in the later exchanges that edited a file that these did, bar files that over `most` edited. */
export function requestsOnSameEdits(
  scope: Scope,
  origins: readonly number[],
  { most, asOf }: { most: number; asOf: number | undefined },
): Passage[] {
  const { where, values } = gate(scope, { asOf })
  const later = sql(scope).values<string>(
    `WITH said AS (SELECT value AS id FROM json_each(@origins))
     SELECT json_group_array(o.id) FROM origin_paths theirs CROSS JOIN origins o ON o.id = theirs.origin
     WHERE theirs.path IN (SELECT path FROM origin_paths WHERE origin IN said AND edited) AND theirs.edited
       AND o.kind = 'session' AND o.id NOT IN said AND o.at >= (SELECT min(at) FROM origins WHERE id IN said)
       AND EXISTS (SELECT 1 FROM passages p WHERE p.origin = o.id AND ${where})
     GROUP BY theirs.path HAVING count(*) <= @most`,
    { ...values, origins: JSON.stringify(origins), most },
  )
  return selectPassages(scope, {
    where: "p.origin IN (SELECT value FROM json_each(@later)) AND j.author = 'person'",
    values: { later: JSON.stringify(later.flatMap((ids) => JSON.parse(ids))) },
    filter: { asOf },
  })
}
