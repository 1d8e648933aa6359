import { memoize } from '../../memoize'
import { PASSAGE_DETAILS } from './passage'
import { allNamesOf } from './renames'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** Rules that hide more than the store was sorted by, as a team's do. */
export type ExtraRules = { hides: (path: string) => boolean; isNamedIn: (text: string) => boolean }

type Row = { seq: number; origin: number; words: string }

/**
 * Returns which passages such rules hide, of some or of all: those that rest on a hidden path under any of
 * its names, follow one in their session, or name one.
 */
export function hiddenBy(holder: Store | Scope, rules: ExtraRules, among?: readonly number[]): number[] {
  const isHidden = memoize(
    (path: string) =>
      rules.hides(path) ||
      (['earlier', 'later'] as const).some((way) => allNamesOf(holder, path, way).some(rules.hides)),
  )
  const restsOnHidden = memoize((origin: number) =>
    sql(holder)
      .values<string>(
        `SELECT DISTINCT t.path FROM origins o JOIN origins e ON e.kind = o.kind AND e.ref = o.ref
           AND iif(o.kind = 'session', (e.at, e.id) <= (o.at, o.id), e.id = o.id)
         JOIN origin_paths op ON op.origin = e.id JOIN paths t ON t.id = op.path WHERE o.id = ?`,
        origin,
      )
      .some(isHidden),
  )
  const seqs = among ?? sql(holder).values<number>('SELECT seq FROM passages WHERE NOT private')
  return seqs.filter((seq) => {
    // A symbol is judged by the whole of its chunk.
    const row = sql(holder).get<Row>(
      `SELECT p.seq, p.origin, concat_ws(char(10), j.text, c.text, f.about, f.key) AS words
       FROM passages p ${PASSAGE_DETAILS} WHERE p.seq = ?`,
      seq,
    )
    return row !== undefined && (restsOnHidden(row.origin) || rules.isNamedIn(row.words))
  })
}
