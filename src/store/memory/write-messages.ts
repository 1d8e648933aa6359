import { FIRST_EDITION, SECOND_EDITION } from '../../edition'
import { archivePassage } from './archive'
import { noteClone } from './clone-store'
import { findCommit, setCommitState } from './commits'
import { commandId } from './failures'
import { UNKNOWN_PATHS } from './gaps'
import { judgeText, MARKED_BY_HAND, PUBLIC, sortExchange } from './privacy'
import { sql } from './sql'
import { state } from './state'
import type { Store } from './store'
import type { NewPassage } from './write-passages'
import {
  addOrigin,
  addPassage,
  appendToJournal,
  type Draft,
  findOrigin,
  hasPassage,
  originIsPrivate,
  restOn,
  type Writer,
} from './write-passages'

/** A commit message or a session turn. A long one has several drafts. */
export type Message = { at: number; author: string; drafts: readonly Draft[] }

export type SessionPlace = {
  host: string
  session: string
  at: number
  /** The key of the prompt that opened its exchange. */
  exchange?: string | undefined
  edition?: number | undefined
  /** The clone that it took place in. */
  clone?: number | undefined
}

export type NewTurn = Message & SessionPlace & Pick<NewPassage, 'part' | 'branch'> & { opens: boolean }

/** A `doubtful` path counts only if the repo is known to have had it. */
export type NewTouch = SessionPlace & { path: string; edited: boolean; doubtful?: boolean | undefined }

/** Stores a commit unless it is there already. Returns its origin. */
export function addCommit(
  writer: Writer,
  commit: Message & { sha: string; paths: readonly string[]; isBoundary: boolean; lacksPaths?: true },
): number {
  const key = { kind: 'commit', ref: commit.sha } as const
  const known = findCommit(writer.store, commit.sha)
  if (known !== undefined) return known
  // If its text was erased, a branch has brought it back.
  sql(writer.store).run("DELETE FROM origins WHERE kind = 'commit' AND ref = ?", commit.sha)
  const origin = addOrigin(writer.store, { ...key, at: commit.at })
  if (commit.isBoundary || commit.lacksPaths) setCommitState(writer.store, origin, 'shallow')
  const paths = commit.lacksPaths ? [UNKNOWN_PATHS] : commit.paths
  const restsOnPrivate = paths.filter((path) => restOn(writer, origin, path)).length > 0
  addMessage(writer, { kind: 'commit', origin, restsOnPrivate }, commit)
  return origin
}

/** Stores a turn, unless a fork or an earlier read brought it. A turn that `opens` starts its exchange. */
export function addTurn(writer: Writer, turn: NewTurn): void {
  const { store } = writer
  const { part, branch } = turn
  const origin =
    turn.opens && turn.exchange ? exchangeNamed(store, turn, turn.exchange) : exchangeOf(store, turn)
  noteClone(store, origin, turn.clone ?? 0)
  const drafts = turn.drafts.filter(({ id }) => !hasPassage(store, id))
  if (branch && drafts.length < turn.drafts.length)
    for (const { id } of turn.drafts)
      sql(store).run('UPDATE passages SET branch = ? WHERE id = ? AND branch IS NULL', branch, id)
  if (drafts.length === 0) return
  const place = {
    origin,
    restsOnPrivate: originIsPrivate(store, origin),
    edition: editionIn(store, origin, turn),
  }
  addMessage(writer, { kind: 'session', ...place, part, branch }, { ...turn, drafts })
}

/** Archives a turn that an earlier edition stored and should not have. One that the owner has restored stays. */
export function withdrawTurn({ store }: Writer, { at, drafts }: Message, now: number): void {
  // A helper may replay the turns of its session, under their ids but at its own time.
  const query =
    'SELECT 1 FROM passages p WHERE id = ? AND at = ? AND NOT EXISTS (SELECT 1 FROM archive WHERE passage = p.id)'
  for (const { id } of drafts)
    if (sql(store).value(query, id, at))
      archivePassage(store, id, {
        at: Math.round(now),
        author: 'knos',
        reason: "written by one of the host's own helpers",
      })
}

/** Records that a session read or edited a path, which may make turns already stored private. */
export function addTouch(writer: Writer, touch: NewTouch): void {
  const { store, judge } = writer
  const { path, edited, session } = touch
  if (touch.doubtful && judge.path(path) !== MARKED_BY_HAND && !hasFile(store, path)) return
  const origin = exchangeOf(store, touch)
  noteClone(store, origin, touch.clone ?? 0)
  if (restOn(writer, origin, path, edited, editionIn(store, origin, touch)))
    sortExchange(store, origin, session)
}

/** Records that a command succeeded, which mends its earlier failures in that session. */
export function addSuccess({ store }: Writer, success: SessionPlace & { command: string }): void {
  sql(store).run(
    'INSERT INTO successes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)',
    commandId(store, success.session, success.command),
    exchangeOf(store, success),
    success.at,
  )
}

function exchangeNamed(store: Store, { host, session, at }: SessionPlace, version: string): number {
  const key = { kind: 'session', ref: session, version } as const
  return findOrigin(store, key) ?? addOrigin(store, { ...key, at, host })
}

/** By name, since a transcript without times is dated afresh at each read. A subagent's events go by time. */
function exchangeOf(store: Store, place: SessionPlace): number {
  const { session, exchange } = place
  const query =
    "SELECT id FROM origins WHERE kind = 'session' AND ref = ? AND at <= ? ORDER BY at DESC, id DESC LIMIT 1"
  return (
    (exchange ? findOrigin(store, { kind: 'session', ref: session, version: exchange }) : undefined) ??
    sql(store).value<number>(query, place.session, place.at) ??
    exchangeNamed(store, place, `before ${place.at}`)
  )
}

/** What the first edition passed over in its own exchanges, say for a file that was not yet on disk, is not its. */
function editionIn(store: Store, origin: number, { edition }: SessionPlace): number {
  const query = `SELECT 1 FROM origins o JOIN origins old ON old.kind = 'session' AND old.ref = o.ref AND old.at >= o.at
    WHERE o.id = ? AND old.id <= ? AND (old.at, old.id) >= (o.at, o.id) LIMIT 1`
  const lastOld = edition ? undefined : state.get<number>(store, 'last origin of format 1')
  return edition ?? (lastOld && sql(store).value(query, origin, lastOld) ? SECOND_EDITION : FIRST_EDITION)
}

function hasFile(store: Store, path: string): boolean {
  const query = `SELECT 1 FROM paths t JOIN origin_paths op ON op.path = t.id JOIN origins o ON o.id = op.origin
    WHERE t.path = ? AND (o.kind IN ('commit', 'file') OR t.privacy > ${PUBLIC}) LIMIT 1`
  return sql(store).value(query, path) !== undefined
}

type Place = { kind: 'commit' | 'session' } & Pick<
  NewPassage,
  'origin' | 'restsOnPrivate' | 'part' | 'branch' | 'edition'
>

function addMessage({ store, judge }: Writer, place: Place, { at, author, drafts }: Message): void {
  for (const draft of drafts) {
    const passage = addPassage(store, { ...draft, ...place, at, ...judgeText(judge, draft) })
    appendToJournal(store, { kind: place.kind, passage, at, author, text: draft.text })
  }
}
