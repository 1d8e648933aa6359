import { insertRow } from '../snapshot-file'
import { addCorrection } from './corrections'
import { addFact, addLookAlike, type NewFact, pairWithKeyHolders } from './facts'
import { sortEverything } from './privacy'
import type { SavedFact, SavedPassage } from './snapshot'
import { sql } from './sql'
import type { Store } from './store'
import { appendToJournal, type Writer } from './write-passages'

/** A saved passage, with its fact made ready to write. */
export type Restorable = SavedPassage & { draft?: NewFact | undefined }

/** Puts saved settings back. */
export function restoreSettings(store: Store, saved: readonly SavedPassage[]): void {
  for (const { setting } of saved) if (setting) insertRow(sql(store), setting.table, setting.row)
}

/** Puts saved passages back under their old ids. Their privacy is judged afresh. */
export function restorePassages(writer: Writer, passages: readonly Restorable[]): void {
  const { store } = writer
  const seqOf = (id: string | null): number | undefined =>
    sql(store).value<number>("SELECT seq FROM passages WHERE id = ? AND kind = 'fact'", id)
  for (const { id, fact, draft } of passages)
    if (fact && draft)
      restoreFact(writer, fact, {
        ...draft,
        id,
        clone: fact.clone ?? 0,
        ...(fact.within && { within: fact.within }),
      })

  // These name other facts, so they wait until all are in. A fact whose successor is gone stays retired.
  for (const { archive } of passages)
    for (const row of archive)
      insertRow(sql(store), 'archive', { ...row, entry: null, successor: seqOf(row.successor) ?? null })
  for (const { id, fact, archive } of passages) {
    const seq = seqOf(id)
    if (!fact || seq === undefined) continue
    for (const other of fact.lookAlikes.flatMap((each) => seqOf(each) ?? [])) addLookAlike(store, seq, other)
    const isCurrent = archive.every(({ restored_at }) => restored_at !== null)
    if (isCurrent && fact.row.key !== null) pairWithKeyHolders(store, seq, fact.row.key)
  }
  // A distilled fact is as private as its turn.
  if (passages.some(({ fact }) => fact?.within)) sortEverything(store, writer.judge)
}

/** Writes a saved fact as it was, and returns its `seq`. */
export function restoreFact(
  writer: Writer,
  { text, row, writings, evidence, notes, corrects = [] }: SavedFact,
  draft: NewFact,
): number {
  const { store } = writer
  const seq = addFact(writer, draft)
  const { approved = 0, pending = 0, vetoed = 0, returned = 0 } = row
  sql(store).run(
    'UPDATE facts SET approved = ?, pending = ?, vetoed = ?, returned = ? WHERE passage = ?',
    approved,
    pending,
    vetoed,
    returned,
    seq,
  )
  for (const writing of writings)
    appendToJournal(store, { ...writing, kind: 'fact', passage: seq, text, detail: { restored: true } })
  for (const cited of evidence) insertRow(sql(store), 'evidence', { ...cited, fact: seq })
  for (const note of notes) insertRow(sql(store), 'notes', { ...note, fact: seq })
  for (const target of corrects) addCorrection(store, draft.id, target)
  return seq
}
