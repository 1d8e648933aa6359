import type { Passage } from './passage'
import { isFlagged } from './privacy'
import { selectPassages } from './read-passages'
import type { Scope } from './scope'
import { addOrigin, addPassage, appendToJournal, type Draft, restOn, type Writer } from './write-passages'

export type NewFact = Draft & {
  kind: string
  about?: string | undefined
  key?: string | undefined
  paths: readonly string[]
  at: number
  author: string
  approved: boolean
}

/** Writes a fact in the journal, and as a passage unless it is one already. Returns its `seq`. */
export function addFact(writer: Writer, fact: NewFact): number {
  const { db, judge } = writer
  const { id, text, kind, about, key, paths, at, author, approved } = fact
  let passage = db.value<number>('SELECT seq FROM passages WHERE id = ?', id)
  if (passage === undefined) {
    const origin = addOrigin(db, { kind: 'fact', ref: id, at })
    const restsOnPrivate = paths.filter((path) => restOn(writer, origin, path)).length > 0
    const flagged = isFlagged(judge, { ...fact, text: [text, about, key].join('\n') })
    passage = addPassage(db, { ...fact, kind: 'fact', origin, flagged, restsOnPrivate })
    db.run(
      'INSERT INTO facts VALUES (?, ?, ?, ?, ?)',
      passage,
      kind,
      about ?? null,
      key ?? null,
      Number(approved),
    )
  } else if (approved) db.run('UPDATE facts SET approved = true WHERE passage = ?', passage)
  appendToJournal(db, { kind: 'fact', passage, at, author, text })
  return passage
}

/** Returns the current facts that the reader sees under a key. */
export function factsWithKey(scope: Scope, key: string): Passage[] {
  return selectPassages(scope, {
    where: 'p.seq IN (SELECT passage FROM facts WHERE key = @key)',
    values: { key },
  })
}
