import type { Row } from '../../snapshot-file'
import { insertRow } from '../../snapshot-file'
import { state } from '../state'
import { leftToJudge, setLeftToJudge } from '../unjudged'
import { from, insertNew, into, type Merging, seqHere, withIdsHere } from './merging'

/** Copies the claims, with who overrode or stood down. Of two on one topic, the one that lasts longer stands. */
export function mergeClaims(merging: Merging): void {
  for (const { id = 0, ...claim } of from(merging).all<Row>('SELECT * FROM claims')) {
    into(merging).run('DELETE FROM claims WHERE work = ? AND until < ?', claim.work ?? '', claim.until ?? 0)
    const here = insertNew(merging, 'claims', claim)
    if (here === undefined) continue
    for (const override of from(merging).all<Row>('SELECT * FROM overrides WHERE claim = ?', id))
      insertNew(merging, 'overrides', { ...override, claim: here })
  }
  const events =
    'SELECT passage, kind, at, author, text, detail FROM journal WHERE passage IS NULL ORDER BY entry'
  for (const event of from(merging).all<Row>(events))
    if (!merging.isPurged(String(event.text))) insertNew(merging, 'journal', event, Object.keys(event))
}

/** Copies what waits for the owner's word, and what they have dismissed. */
export function mergeSuggestions(merging: Merging): void {
  const subjectsOf =
    'SELECT p.id FROM suggestion_subjects u JOIN passages p ON p.seq = u.passage WHERE u.suggestion = ?'
  for (const { seq = 0, ...row } of from(merging).all<Row>('SELECT * FROM suggestions ORDER BY seq')) {
    const subjects = from(merging)
      .values<string>(subjectsOf, seq)
      .map((id) => seqHere(merging, id))
    if (subjects.includes(undefined)) continue
    const id = withIdsHere(merging, String(row.id))
    const suggestion = insertNew(merging, 'suggestions', {
      ...row,
      id,
      detail: withIdsHere(merging, String(row.detail)),
    })
    if (suggestion === undefined)
      into(merging).run(
        'UPDATE suggestions SET verdict = coalesce(verdict, ?) WHERE id = ?',
        row.verdict ?? null,
        id,
      )
    else
      for (const passage of subjects)
        insertNew(merging, 'suggestion_subjects', { suggestion, passage: passage ?? 0 })
  }
}

/** Copies which turns a model has read, so that none is paid for twice and each run can still be undone. */
export function mergeDistilling(merging: Merging): void {
  const turnsOf =
    'SELECT p.id FROM distilled_turns d JOIN passages p ON p.seq = d.turn WHERE d.run = ? AND d.waiting IS NULL'
  for (const { id = 0, ...row } of from(merging).all<Row>('SELECT * FROM distill_runs ORDER BY id')) {
    const turns = from(merging)
      .values<string>(turnsOf, id)
      .flatMap((turn) => seqHere(merging, turn) ?? [])
    const run = turns.length > 0 && insertNew(merging, 'distill_runs', row, ['at', 'agent'])
    if (run) for (const turn of turns) insertNew(merging, 'distilled_turns', { turn, run })
  }
}

/** Copies the brief's instructions, renames, and what is still owed to the source's text. */
export function mergeSettings(merging: Merging): void {
  const { store, source } = merging
  for (const theirs of from(merging).all<Row & { text: string }>('SELECT * FROM instructions')) {
    if (insertNew(merging, 'instructions', theirs) !== undefined) continue
    const query = 'SELECT text FROM instructions WHERE scope = ? AND local = ?'
    const lines = (into(merging).value<string>(query, theirs.scope ?? '', theirs.local ?? 0) ?? '').split(
      '\n',
    )
    const text = [...lines, ...theirs.text.split('\n').filter((line) => !lines.includes(line))].join('\n')
    insertRow(into(merging), 'instructions', { ...theirs, text })
  }
  for (const rename of from(merging).all<Row>('SELECT * FROM renames')) insertNew(merging, 'renames', rename)
  const sessions = [store, source].flatMap((each) => state.get<boolean>(each, 'sessions') ?? [])
  if (sessions.length > 0) state.set(store, 'sessions', sessions.every(Boolean))
  if (leftToJudge(source) && merging.added.size > 0) setLeftToJudge(store, 'text')
}
