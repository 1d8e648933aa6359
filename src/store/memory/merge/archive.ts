import type { Row } from '../../snapshot-file'
import { storedVersions } from '../carry-forgotten'
import { noteClone } from '../clone-store'
import { fileIdMaker } from '../file-ids'
import { PASSAGES } from '../gate'
import { keyedId } from '../ids'
import type { SavedPassage } from '../snapshot'
import { from, insertNew, into, type Merging, seqHere, withIdsHere } from './merging'

const LAST_WRITTEN = `SELECT max(j.at) FROM passages p JOIN journal j ON j.passage = p.seq WHERE p.id = ? AND p.kind = 'fact'`

/** Works out the ids that some of the source's commits, chunks and symbols have here, or will have once they are read. */
export function matchReadAgain(merging: Merging, wanted: readonly string[]): void {
  const { store, source, ids } = merging
  const rows = from(merging).all<{ id: string; kind: string; ref: string; text: string }>(
    `SELECT p.id, o.kind, o.ref, j.text FROM json_each(?) w CROSS JOIN ${PASSAGES} LEFT JOIN journal j ON j.passage = p.seq
     WHERE p.id = w.value AND o.kind IN ('commit', 'file')`,
    JSON.stringify(wanted),
  )
  for (const { id, kind, ref, text } of rows)
    if (kind === 'commit') ids.set(id, keyedId(store, kind, ref, text))
  for (const path of new Set(rows.filter(({ kind }) => kind === 'file').map(({ ref }) => ref)))
    for (const parts of storedVersions(source, path)) {
      const idOf = fileIdMaker(store, path)
      for (const part of parts) ids.set(part.id, idOf(part))
    }
}

/** Copies what was forgotten or superseded. Where the two memories disagree about a fact, the later word stands. */
export function mergeArchive(merging: Merging, saved: readonly SavedPassage[]): void {
  for (const { id, fact, archive } of saved) {
    const passage = merging.ids.get(id)
    if (passage === undefined) continue
    const isTwin = !merging.added.has(id)
    for (const { entry, successor, ...row } of archive) {
      if (successor !== null && isLeftBehind(merging, successor)) continue
      const isOutdated = isTwin && (into(merging).value<number>(LAST_WRITTEN, passage) ?? 0) > Number(row.at)
      const here: Row = {
        ...row,
        passage,
        successor: seqHere(merging, successor) ?? null,
        along_with: row.along_with ? withIdsHere(merging, String(row.along_with)) : null,
        restored_at:
          row.restored_at ??
          (isOutdated ? (into(merging).value<number>(LAST_WRITTEN, passage) ?? null) : null),
      }
      insertNew(merging, 'archive', here, ['passage', 'at', 'author'])
    }
    if (fact && isTwin && archive.every(({ restored_at }) => restored_at !== null))
      reinstate(merging, passage, from(merging).value<number>(LAST_WRITTEN, id) ?? 0, fact.clone ?? 0)
  }
}

function isLeftBehind(merging: Merging, id: string): boolean {
  const clone = from(merging).value<number>(`SELECT o.clone FROM ${PASSAGES} WHERE p.id = ?`, id)
  return merging.cloneFor(clone ?? 0) === undefined
}

/** Brings back a fact that was superseded here, and written again since in the source. What was forgotten stays so. */
function reinstate(merging: Merging, id: string, at: number, clone: number): void {
  const { changes } = into(merging).run(
    'UPDATE archive SET restored_at = @at WHERE passage = @id AND restored_at IS NULL AND successor IS NOT NULL AND at < @at',
    { id, at },
  )
  const origin = into(merging).value<number>('SELECT origin FROM passages WHERE id = ?', id)
  if (changes > 0 && origin) noteClone(merging.store, origin, merging.cloneFor(clone) ?? 0)
}
