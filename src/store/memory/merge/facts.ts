import type { Row } from '../../snapshot-file'
import { addLookAlike, type NewFact, pairWithKeyHolders, setApproved } from '../facts'
import { restoreFact } from '../restore'
import type { SavedFact } from '../snapshot'
import { appendToJournal, hasPassage } from '../write-passages'
import { from, insertNew, into, type Merging, seqHere, withIdsHere } from './merging'

/** One of the source's facts, made ready to write here. `gist` is the topic that its twins here have. */
export type FactToMerge = { id: string; fact: SavedFact; draft: NewFact & { gist: string } }

/** Copies facts under their ids. One that this memory has in the same words, on the same paths, stays one fact. */
export function mergeFacts(merging: Merging, facts: readonly FactToMerge[]): void {
  const { ids, added } = merging
  const wanted = facts.filter(
    ({ fact }) =>
      merging.cloneFor(fact.clone ?? 0) !== undefined &&
      !merging.isPurged(fact.text) &&
      !lostItsTurn(merging, fact),
  )
  // Facts cite each other, so all are matched before any is written.
  for (const each of wanted)
    ids.set(each.id, hasPassage(merging.store, each.id) ? each.id : (findTwin(merging, each) ?? each.id))
  for (const { id, fact, draft } of wanted) {
    const evidence = fact.evidence.map((row) => citedHere(merging, row))
    const seq = seqHere(merging, id)
    if (seq !== undefined) affirm(merging, seq, { ...fact, evidence })
    else {
      const within = fact.within ? { within: withIdsHere(merging, fact.within) } : {}
      restoreFact(
        merging,
        { ...fact, evidence },
        { ...draft, ...within, id, clone: merging.cloneFor(fact.clone ?? 0) ?? 0 },
      )
      added.add(id)
    }
  }
}

/** Pairs each new fact with those that it may contradict. Two holders of one key are left for the owner to settle. */
export function pairConflicts(merging: Merging, facts: readonly FactToMerge[]): void {
  const isRetired = 'SELECT 1 FROM archive WHERE passage = ? AND restored_at IS NULL'
  for (const { id, fact } of facts.filter(({ id }) => merging.added.has(id))) {
    const seq = seqHere(merging, id) ?? 0
    for (const other of fact.lookAlikes.flatMap((each) => seqHere(merging, each) ?? []))
      addLookAlike(merging.store, seq, other)
    if (fact.row.key !== null && !into(merging).value(isRetired, id))
      pairWithKeyHolders(merging.store, seq, fact.row.key)
  }
}

/** A distilled fact is purged with its turn. */
function lostItsTurn(merging: Merging, { within }: SavedFact): boolean {
  const query = 'SELECT j.text FROM passages p JOIN journal j ON j.passage = p.seq WHERE p.id = ?'
  return from(merging).values<string>(query, within).some(merging.isPurged)
}

function citedHere(merging: Merging, row: Row): Row {
  return row.kind === 'session' || row.kind === 'fact'
    ? { ...row, ref: withIdsHere(merging, String(row.ref)) }
    : row
}

function findTwin(merging: Merging, { fact, draft }: FactToMerge): string | undefined {
  const twins = into(merging).all<{ id: string; paths: string; cited: string }>(
    `SELECT p.id,
       (SELECT json_group_array(t.path) FROM origin_paths op JOIN paths t ON t.id = op.path WHERE op.origin = p.origin) AS paths,
       (SELECT json_group_array(ref) FROM evidence WHERE fact = p.seq) AS cited
     FROM fact_topics g JOIN facts f ON f.passage = g.fact JOIN passages p ON p.seq = g.fact
     WHERE g.topic = @gist AND f.about IS @about AND f.key IS @key AND p.within IS @within
       AND p.seq NOT IN (SELECT fact FROM notes) AND EXISTS (SELECT 1 FROM journal WHERE passage = p.seq AND text = @text)`,
    {
      gist: draft.gist,
      about: fact.row.about,
      key: fact.row.key,
      text: fact.text,
      within: fact.within && withIdsHere(merging, fact.within),
    },
  )
  const sorted = (paths: string[]): string => paths.toSorted().join('\n')
  // What it cites besides could not be added to a fact that is being served.
  const citesAll = (cited: string[]): boolean =>
    fact.evidence.every((row) => cited.includes(String(citedHere(merging, row).ref)))
  return twins.find(
    ({ paths, cited }) =>
      fact.notes.length === 0 &&
      sorted(JSON.parse(paths)) === sorted(fact.paths) &&
      (!merging.isShared || citesAll(JSON.parse(cited))),
  )?.id
}

/** Adds to a fact that is here what the source knew of it. */
function affirm(merging: Merging, seq: number, { text, row, writings, evidence }: SavedFact): void {
  const isKnown = 'SELECT 1 FROM journal WHERE passage = ? AND at = ? AND author = ?'
  for (const writing of writings)
    if (!into(merging).value(isKnown, seq, writing.at, writing.author))
      appendToJournal(merging.store, {
        ...writing,
        kind: 'fact',
        passage: seq,
        text,
        detail: { merged: true },
      })
  if (merging.isShared) return
  for (const cited of evidence) insertNew(merging, 'evidence', { ...cited, fact: seq })
  if (row.approved) setApproved(merging.store, seq, true)
}
