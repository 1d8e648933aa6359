import type { Database } from './database'
import { PASSAGES, restsOn, touchedByThen } from './gate'
import { moveBetweenIndexes, storedPassages } from './word-index'

export const PUBLIC = 0
export const PRIVATE_BY_DEFAULT = 1
export const MARKED_BY_HAND = 2
export type Privacy = typeof PUBLIC | typeof PRIVATE_BY_DEFAULT | typeof MARKED_BY_HAND

/** The private rules, as the store needs them. */
export type Judge = {
  path(path: string): Privacy
  /** Whether a text names a path that was marked by hand; absent when none was. */
  namesMarkedPath?: ((text: string) => boolean) | undefined
  /** Passages that the owner cleared as false alarms. */
  allowed: ReadonlySet<string>
}

/** Asked first, because walking a long session for each of its turns takes quadratic time. */
const ANY_MARKED = `EXISTS (SELECT 1 FROM paths WHERE privacy = ${MARKED_BY_HAND})`

/** True if origin `o` rests on a private path, or follows a marked one in its session. */
export const ORIGIN_IS_PRIVATE = `(${restsOn(`t.privacy > ${PUBLIC}`)}
  OR o.kind = 'session' AND ${ANY_MARKED} AND ${touchedByThen(`t.privacy = ${MARKED_BY_HAND}`)})`

export type JudgedText = { id: string; text: string; credential?: string | null | undefined }

/** Returns whether a passage is private for what it says. */
export function isFlagged(judge: Judge, { id, text, credential }: JudgedText): boolean {
  return !judge.allowed.has(id) && (Boolean(credential) || Boolean(judge.namesMarkedPath?.(text)))
}

/** Sorts everything stored under new rules. Call it inside a write. */
export function sortEverything(db: Database, judge: Judge): void {
  for (const { id, path, privacy } of db.all<{ id: number; path: string; privacy: number }>(
    'SELECT id, path, privacy FROM paths',
  )) {
    const judged = judge.path(path)
    if (judged !== privacy) db.run('UPDATE paths SET privacy = ? WHERE id = ?', judged, id)
  }

  db.run(
    `UPDATE passages SET flagged = credential IS NOT NULL AND id NOT IN (SELECT value FROM json_each(?))
     WHERE flagged OR credential IS NOT NULL`,
    JSON.stringify([...judge.allowed]),
  )
  if (judge.namesMarkedPath)
    for (const { seq, id, text, name, key } of storedPassages(db, "p.kind <> 'symbol' AND NOT p.flagged"))
      if (isFlagged(judge, { id, text: [text, name, key].join('\n') }))
        db.run('UPDATE passages SET flagged = true WHERE seq = ?', seq)
  db.run(`UPDATE passages SET flagged = true FROM symbols s JOIN passages chunk ON chunk.seq = s.chunk
    WHERE s.passage = passages.seq AND chunk.flagged`)

  moveMisfiled(db, 'true')
}

/** Sorts one session again, after it touched a private path. */
export function sortSession(db: Database, session: string): void {
  moveMisfiled(db, "o.kind = 'session' AND o.ref = ?", session)
}

function moveMisfiled(db: Database, where: string, ...values: string[]): void {
  const misfiled = db.values<number>(
    `SELECT p.seq FROM ${PASSAGES} WHERE ${where} AND p.private <> (p.flagged OR ${ORIGIN_IS_PRIVATE}) ORDER BY p.seq`,
    ...values,
  )
  for (const seq of misfiled) moveBetweenIndexes(db, seq)
}
