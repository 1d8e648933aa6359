import { impactsOf } from '../../../text/terms'
import type { Row } from '../../snapshot-file'
import { noteClone } from '../clone-store'
import { findCommit } from '../commits'
import { commandId } from '../failures'
import { keyedId } from '../ids'
import { indexable, type SessionPart } from '../passage'
import { judgeText } from '../privacy'
import { addCommit } from '../write-messages'
import { addOrigin, addPassage, appendToJournal, findOrigin, hasPassage, restOn } from '../write-passages'
import { from, insertNew, into, type Merging } from './merging'

type Exchange = { id: number; ref: string; version: string; at: number; host: string; clone: number }

type Said = {
  id: string
  at: number
  author: string
  text: string
  credential: string | null
  part: SessionPart | null
  branch: string | null
  edition: number
}

const SAID = `SELECT p.id, p.at, j.author, j.text, p.credential, p.part, p.branch, p.edition
  FROM passages p JOIN journal j ON j.passage = p.seq WHERE p.origin = ? ORDER BY p.seq`
const PATHS =
  'SELECT t.path, op.edited, op.edition FROM origin_paths op JOIN paths t ON t.id = op.path WHERE op.origin = ?'

/** Copies every exchange, with its turns and the paths that it touched. The caller sorts the memory afterwards. */
export function mergeSessions(merging: Merging): void {
  const { store } = merging
  const exchanges = from(merging).all<Exchange>(
    "SELECT * FROM origins WHERE kind = 'session' ORDER BY at, id",
  )
  const sessions = new Set(
    exchanges.filter(({ clone }) => merging.cloneFor(clone) !== undefined).map(({ ref }) => ref),
  )
  for (const exchange of exchanges) {
    const clone = merging.cloneFor(exchange.clone)
    // An exchange that stays behind still says what its session had seen, and so which later turns are private.
    if (clone === undefined && !sessions.has(exchange.ref)) continue
    const key = { kind: 'session', ref: exchange.ref, version: exchange.version } as const
    const origin =
      findOrigin(store, key) ??
      addOrigin(store, { ...key, at: exchange.at, host: exchange.host, clone: clone ?? 0 })
    const size = (): number => into(merging).all(PATHS, origin).length + merging.added.size
    const before = size()
    for (const { path, edited, edition } of from(merging).all<{
      path: string
      edited: number
      edition: number
    }>(PATHS, exchange.id))
      restOn(merging, origin, path, edited === 1, edition)
    if (clone === undefined) continue
    mergeTurns(merging, exchange, origin)
    // Even one more path could put turns that were here into a share.
    if (size() > before) noteClone(store, origin, clone)
    mergeSuccesses(merging, exchange, origin)
  }
}

function mergeTurns(merging: Merging, exchange: Exchange, origin: number): void {
  const { store, judge, ids } = merging
  // Both memories may have read one transcript, each under its own key.
  const unmatched = into(merging).all<Said>(SAID, origin)
  for (const turn of from(merging).all<Said>(SAID, exchange.id)) {
    const { id, at, author, text } = turn
    if (merging.isPurged(text)) continue
    const twinAt = unmatched.findIndex((other) => other.text === text && other.author === author)
    const [twin] = twinAt < 0 ? [] : unmatched.splice(twinAt, 1)
    const isHere = hasPassage(store, id)
    ids.set(id, isHere ? id : (twin?.id ?? id))
    if (isHere || twin) continue
    const passage = addPassage(store, {
      ...turn,
      ...judgeText(judge, turn),
      kind: 'session',
      origin,
      part: turn.part ?? undefined,
      branch: turn.branch ?? undefined,
      restsOnPrivate: false,
      impacts: impactsOf(indexable({ kind: 'session', ref: exchange.ref, at, text })),
    })
    appendToJournal(store, { kind: 'session', passage, at, author, text })
    merging.added.add(id)
  }
}

/** A success is known by a keyed hash, which can be made again only for a command whose failure spells it out. */
function mergeSuccesses(merging: Merging, { id, ref }: Exchange, origin: number): void {
  const successes = from(merging).all<Row>('SELECT command, at FROM successes WHERE origin = ?', id)
  if (successes.length === 0) return
  const failures = from(merging).values<string>(
    `SELECT j.text FROM origins o JOIN passages p ON p.origin = o.id JOIN journal j ON j.passage = p.seq
     WHERE o.kind = 'session' AND o.ref = ? AND p.part = 'error'`,
    ref,
  )
  for (const command of new Set(failures.map((text) => /^\$ (.*)/.exec(text)?.[1] ?? ''))) {
    const theirs = commandId(merging.source, ref, command)
    for (const success of successes.filter((each) => each.command === theirs))
      insertNew(merging, 'successes', { ...success, origin, command: commandId(merging.store, ref, command) })
  }
}

/** Copies the commits that were kept after a squash. git gives back all others. */
export function mergeSquashed(merging: Merging): void {
  const { store } = merging
  for (const row of from(merging).all<Row & { sha: string }>('SELECT * FROM squashed')) {
    const { sha } = row
    const origin = findCommit(merging.source, sha) ?? 0
    const pieces = from(merging)
      .all<Said>(SAID, origin)
      .filter(({ text }) => !merging.isPurged(text))
    if (!pieces[0]) continue
    const { at, author } = pieces[0]
    const drafts = pieces.map(({ text, credential }) => ({
      id: keyedId(store, 'commit', sha, text),
      text,
      credential: credential ?? undefined,
      impacts: impactsOf(indexable({ kind: 'commit', ref: sha, at, author, text })),
    }))
    addCommit(merging, {
      sha,
      at,
      author,
      drafts,
      paths: from(merging).values(PATHS, origin),
      isBoundary: false,
    })
    insertNew(merging, 'squashed', row)
  }
}
