import type { SqlValue } from '../database'
import { UNKNOWN_PATHS } from './gaps'
import { PASSAGES, restsOn } from './gate'
import { sql } from './sql'
import type { Store } from './store'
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
  /** Whether a text repeats a secret that an agent was shown; absent when none was. */
  repeatsSecret?: ((text: string) => boolean) | undefined
}

/** Returns how private a stored path is. Paths that are unknown may be any that the owner has marked. */
export function privacyOf(judge: Judge, path: string): Privacy {
  if (path !== UNKNOWN_PATHS) return judge.path(path)
  return judge.namesMarkedPath ? PRIVATE_BY_DEFAULT : PUBLIC
}

/** True if origin `o` rests on a private path, or follows a marked one in its session. */
export const ORIGIN_IS_PRIVATE = `(${restsOn(`t.privacy > ${PUBLIC}`)}
  OR o.kind = 'session' AND EXISTS (
    SELECT 1 FROM marked_sessions m WHERE m.session = o.ref AND (m.at, m.origin) <= (o.at, o.id)))`

/** True if passage `p` was distilled from a turn that is private, or gone. */
const TURN_IS_PRIVATE = `(p.kind = 'fact' AND p.within IS NOT NULL
  AND NOT EXISTS (SELECT 1 FROM passages turn WHERE turn.id = p.within AND NOT turn.private))`

export type JudgedText = { id: string; text: string; credential?: string | null | undefined }

/** The rule that finds a secret with no label, by its having been seen with one. */
const SEEN_SECRET = 'seen-in-tool-output'

/** Returns which rule finds a credential in a new passage, if any does, and whether it is private for what it says. */
export function judgeText(
  judge: Judge,
  passage: JudgedText,
): { credential: string | undefined; flagged: boolean } {
  const credential = passage.credential ?? (judge.repeatsSecret?.(passage.text) ? SEEN_SECRET : undefined)
  return { credential, flagged: isFlagged(judge, { ...passage, credential }) }
}

/** Notes a credential in a stored passage, and hides it unless the owner has cleared it. Call it inside a write. */
export function flagCredential(
  store: Store,
  judge: Judge,
  { seq, id }: { seq: number; id: string },
  rule: string,
): void {
  sql(store).run('UPDATE passages SET credential = coalesce(credential, ?) WHERE seq = ?', rule, seq)
  if (judge.allowed.has(id)) return
  const itself = 'p.origin = (SELECT origin FROM passages WHERE seq = ?) AND ? IN (p.id, p.within)'
  sql(store).run(`UPDATE passages AS p SET flagged = true WHERE ${itself}`, seq, id)
  moveMisfiled(store, itself, seq, id)
}

/** Hides each stored passage that repeats a secret. It writes only if it finds one. */
export function flagRepeatedSecrets(store: Store, judge: Judge): void {
  if (!judge.repeatsSecret) return
  for (const passage of storedPassages(store, "p.kind <> 'symbol' AND p.credential IS NULL")) {
    const { kind, text, name, key } = passage
    if (judge.repeatsSecret(kind === 'fact' ? [text, name, key].join('\n') : text))
      store.write(() => flagCredential(store, judge, passage, SEEN_SECRET))
  }
}

function isFlagged(judge: Judge, { id, text, credential }: JudgedText): boolean {
  const isAllowed = judge.allowed.has(id)
  // What the owner cleared was the credential, if there is one. Naming a marked path is then a separate matter.
  if (credential) return !isAllowed || Boolean(judge.namesMarkedPath?.(text))
  return !isAllowed && Boolean(judge.namesMarkedPath?.(text))
}

/** Sorts everything stored under new rules. Call it inside a write. */
export function sortEverything(store: Store, judge: Judge): void {
  for (const { id, path, privacy } of sql(store).all<{ id: number; path: string; privacy: number }>(
    'SELECT id, path, privacy FROM paths',
  )) {
    const judged = privacyOf(judge, path)
    if (judged !== privacy) sql(store).run('UPDATE paths SET privacy = ? WHERE id = ?', judged, id)
  }

  sql(store).run(
    `UPDATE passages SET flagged = credential IS NOT NULL AND id NOT IN (SELECT value FROM json_each(?))
     WHERE flagged OR credential IS NOT NULL`,
    JSON.stringify([...judge.allowed]),
  )
  if (judge.namesMarkedPath)
    for (const { seq, id, text, name, key, credential } of storedPassages(
      store,
      "p.kind <> 'symbol' AND NOT p.flagged",
    ))
      if (isFlagged(judge, { id, credential, text: [text, name, key].join('\n') }))
        sql(store).run('UPDATE passages SET flagged = true WHERE seq = ?', seq)
  sql(store).run(`UPDATE passages SET flagged = true FROM symbols s JOIN passages chunk ON chunk.seq = s.chunk
    WHERE s.passage = passages.seq AND chunk.flagged`)

  sql(store).run('DELETE FROM marked_sessions')
  markSessions(store, 'true')
  moveMisfiled(store, 'true')
}

/** Sorts an exchange again after it touched a private path, and the rest of its session if need be. */
export function sortExchange(store: Store, origin: number, session: string): void {
  if (markSessions(store, 'o.id = ?', origin))
    moveMisfiled(store, "o.kind = 'session' AND o.ref = ?", session)
  else sortOrigin(store, origin)
}

/** Sorts an origin's passages again after its paths have changed. */
export function sortOrigin(store: Store, origin: number): void {
  moveMisfiled(store, 'o.id = ?', origin)
}

/** Notes where each session first touched a marked path. Returns whether that has changed for any. */
function markSessions(store: Store, where: string, ...values: SqlValue[]): boolean {
  const query = `INSERT INTO marked_sessions SELECT o.ref, o.at, o.id FROM origins o
    WHERE ${where} AND o.kind = 'session' AND ${restsOn(`t.privacy = ${MARKED_BY_HAND}`)}
    ON CONFLICT DO UPDATE SET at = excluded.at, origin = excluded.origin
    WHERE (excluded.at, excluded.origin) < (at, origin)`
  return sql(store).run(query, ...values).changes > 0
}

function moveMisfiled(store: Store, where: string, ...values: SqlValue[]): void {
  const misfiled = sql(store).values<number>(
    `SELECT p.seq FROM ${PASSAGES} WHERE ${where}
     AND p.private <> (p.flagged OR ${ORIGIN_IS_PRIVATE} OR ${TURN_IS_PRIVATE}) ORDER BY p.seq`,
    ...values,
  )
  for (const seq of misfiled) moveBetweenIndexes(store, seq)
  // What was distilled from those turns follows them.
  if (misfiled.length > 0)
    moveMisfiled(store, 'p.seq IN (SELECT passage FROM facts) AND p.within IS NOT NULL')
}
