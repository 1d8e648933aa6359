import { sql } from './sql'
import { state } from './state'
import type { Store } from './store'
import { storedPassages } from './word-index'

/** What is next in judging again a memory that an earlier knos wrote: its `text`, and then its `histories`. */
export type Unjudged = 'text' | 'histories' | null

export type StoredPiece = { seq: number; id: string; text: string }

export function leftToJudge(store: Store): Unjudged {
  return state.get<Unjudged>(store, 'unjudged') ?? null
}

export function setLeftToJudge(store: Store, left: Unjudged): void {
  store.write(() => state.set(store, 'unjudged', left))
}

/** Yields the pieces of each stored file, message and fact together, with no gate: for the store's own upkeep only. */
export function* storedTexts(store: Store): Generator<StoredPiece[]> {
  let pieces: StoredPiece[] = []
  let whole = ''
  for (const { seq, id, origin, kind, at, author, text, name, key } of storedPassages(
    store,
    "p.kind <> 'symbol'",
  )) {
    if (whole !== `${origin} ${at} ${author}` && pieces.length > 0) {
      yield pieces
      pieces = []
    }
    whole = `${origin} ${at} ${author}`
    const links = (): string[] =>
      sql(store).values("SELECT ref FROM evidence WHERE fact = ? AND kind = 'url'", seq)
    pieces.push({ seq, id, text: kind === 'fact' ? [text, name, key, ...links()].join('\n') : text })
  }
  if (pieces.length > 0) yield pieces
}
