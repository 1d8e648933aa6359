import { findCommit, setCommitState } from './commits'
import { commandId } from './failures'
import { isFlagged, sortExchange } from './privacy'
import { sql } from './sql'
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

export type SessionPlace = { host: string; session: string; at: number; edition?: number | undefined }

export type NewTurn = Message &
  SessionPlace &
  Pick<NewPassage, 'part' | 'branch'> & { opens?: string | undefined }

/** Stores a commit unless it is there already. Returns its origin. */
export function addCommit(
  writer: Writer,
  commit: Message & { sha: string; paths: readonly string[]; isBoundary: boolean },
): number {
  const key = { kind: 'commit', ref: commit.sha } as const
  const known = findCommit(writer.store, commit.sha)
  if (known !== undefined) return known
  // If its text was erased, a branch has brought it back.
  sql(writer.store).run("DELETE FROM origins WHERE kind = 'commit' AND ref = ?", commit.sha)
  const origin = addOrigin(writer.store, { ...key, at: commit.at })
  if (commit.isBoundary) setCommitState(writer.store, origin, 'shallow')
  const restsOnPrivate = commit.paths.filter((path) => restOn(writer, origin, path)).length > 0
  addMessage(writer, { kind: 'commit', origin, restsOnPrivate }, commit)
  return origin
}

/**
 * Stores a turn, unless a fork or an earlier read brought it. A turn with `opens` starts an exchange
 * under that name; any other joins the exchange that was under way at its time.
 */
export function addTurn(writer: Writer, turn: NewTurn): void {
  const { store } = writer
  const origin = turn.opens === undefined ? exchangeAt(store, turn) : exchangeNamed(store, turn, turn.opens)
  const drafts = turn.drafts.filter(({ id }) => !hasPassage(store, id))
  const { part, branch, edition } = turn
  if (drafts.length > 0)
    addMessage(
      writer,
      { kind: 'session', origin, restsOnPrivate: originIsPrivate(store, origin), part, branch, edition },
      { ...turn, drafts },
    )
}

/** Records that a session read or edited a path, which may make turns already stored private. */
export function addTouch(writer: Writer, touch: SessionPlace & { path: string; edited: boolean }): void {
  const origin = exchangeAt(writer.store, touch)
  if (restOn(writer, origin, touch.path, touch.edited, touch.edition))
    sortExchange(writer.store, origin, touch.session)
}

/** Records that a command succeeded, which mends its earlier failures in that session. */
export function addSuccess({ store }: Writer, success: SessionPlace & { command: string }): void {
  sql(store).run(
    'INSERT INTO successes VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET at = max(at, excluded.at)',
    commandId(store, success.session, success.command),
    exchangeAt(store, success),
    success.at,
  )
}

function exchangeNamed(store: Store, { host, session, at }: SessionPlace, version: string): number {
  const key = { kind: 'session', ref: session, version } as const
  return findOrigin(store, key) ?? addOrigin(store, { ...key, at, host })
}

function exchangeAt(store: Store, place: SessionPlace): number {
  const query =
    "SELECT id FROM origins WHERE kind = 'session' AND ref = ? AND at <= ? ORDER BY at DESC, id DESC LIMIT 1"
  return (
    sql(store).value<number>(query, place.session, place.at) ??
    exchangeNamed(store, place, `before ${place.at}`)
  )
}

type Place = { kind: 'commit' | 'session' } & Pick<
  NewPassage,
  'origin' | 'restsOnPrivate' | 'part' | 'branch' | 'edition'
>

function addMessage({ store, judge }: Writer, place: Place, { at, author, drafts }: Message): void {
  for (const draft of drafts) {
    const passage = addPassage(store, { ...draft, ...place, at, flagged: isFlagged(judge, draft) })
    appendToJournal(store, { kind: place.kind, passage, at, author, text: draft.text })
  }
}
