import { archivePassage, restorePassage } from '../store/memory/archive'
import {
  addFact,
  addLookAlike,
  dropEvidence,
  isWithheld,
  putEvidence,
  type StoredEvidence,
  setApproved,
  setKind,
  withholdLike,
} from '../store/memory/facts'
import type { Passage } from '../store/memory/passage'
import {
  archiveEntriesOf,
  detailsOf,
  factsWithKey,
  lastAffirmed,
  newestFirst,
} from '../store/memory/read-facts'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { appendToJournal, type Writer } from '../store/memory/write-passages'
import type { FactDraft } from './draft-fact'
import type { FactLine } from './formats/json-lines'
import { findRivals } from './rivals'
import { barerTwins, findTwins, keptEvidence, sameFact } from './write-fact'

export type Incoming = { line: FactLine; draft: FactDraft }

export type Merged = { imported: number; retired: number; conflicts: number }

type Placed = Incoming & { id: string; seq: number; known: Passage | undefined }

/** Merges a file's facts into a memory. Where the two disagree on whether a fact is current, the later act wins. */
export function mergeFacts(writer: Writer, scope: Scope, incoming: readonly Incoming[], now: number): Merged {
  const { store } = writer
  // Looked for before anything is added: what the file says of its own facts stands as it is.
  const rivals = new Map(
    incoming.filter(({ line }) => isCurrent(line)).map((each) => [each, findRivals(scope, each.draft)]),
  )
  const placed = incoming.map((each) => ({
    ...place(writer, scope, each, now),
    rivals: rivals.get(each) ?? [],
  }))
  const byFileId = new Map(placed.map((each) => [each.line.id ?? each.id, each]))
  const inFile = new Set(placed.map(({ seq }) => seq))

  const merged: Merged = { imported: placed.filter(({ known }) => !known).length, retired: 0, conflicts: 0 }
  for (const each of placed) {
    const { line, seq, known } = each
    if (settleStatus(writer, scope, each, byFileId.get(line.supersededBy ?? '')?.seq, now) && known)
      merged.retired++
    const evidence = (line.evidence ?? []).map((cited) =>
      cited.kind === 'fact' ? { ...cited, ref: byFileId.get(cited.ref)?.id ?? cited.ref } : cited,
    )
    if (known) {
      if (isCurrent(line)) catchUp(writer, scope, { ...each, known }, evidence, now)
      continue
    }
    if (isCurrent(line)) merged.retired += replaceBarer(writer, scope, each, evidence, inFile, now)
    for (const cited of evidence) putEvidence(store, seq, cited)
    // An import never retires a fact by its wording: nobody is there to see that it guessed.
    const local = each.rivals
      .filter(({ fact }) => !inFile.has(fact.seq) && passageById(scope, fact.id))
      .map(({ fact }) => fact.seq)
    const stated = (line.conflictsWith ?? []).flatMap((id) => byFileId.get(id)?.seq ?? [])
    for (const other of [...local, ...stated]) if (other !== seq) addLookAlike(store, seq, other)
    if (local.length > 0) merged.conflicts++
  }
  for (const key of new Set(placed.flatMap(({ draft }) => draft.key ?? []))) {
    const [newest, ...older] = newestFirst(scope, factsWithKey(scope, key))
    for (const { id } of older)
      archivePassage(store, id, { at: now, author: 'owner', successor: newest?.seq })
    const isNew = placed.some(({ seq, known }) => seq === newest?.seq && !known)
    if (newest && isNew && older.some(({ seq }) => !inFile.has(seq) && isWithheld(store, seq)))
      withholdLike(store, newest.seq, older)
    merged.retired += older.filter(({ seq }) => !inFile.has(seq)).length
  }
  return merged
}

const isCurrent = ({ status = 'current' }: FactLine): boolean => status === 'current'
const timeOf = (iso: string | undefined, fallback: number, now: number): number =>
  Math.min(now, iso ? Date.parse(iso) : fallback)

/** Finds the fact in the memory, or adds it. */
function place(writer: Writer, scope: Scope, incoming: Incoming, now: number): Placed {
  const { store } = writer
  const { line, draft } = incoming
  const twins = findTwins(scope, draft)
  // A bullet's heading is only a guess at its subject, so it does not make the bullet a new fact.
  const known =
    twins.find(({ id }) => id === draft.id) ??
    sameFact(scope, twins, line.id ? draft : { ...draft, about: undefined })
  if (known) return { ...incoming, id: known.id, seq: known.seq, known }
  const seq = addFact(writer, draft)
  setApproved(store, seq, line.approved ?? true)
  for (const at of new Set([draft.at, timeOf(line.affirmedAt, draft.at, now)]))
    journal(writer, incoming, seq, at)
  return { ...incoming, id: draft.id, seq, known }
}

function journal({ store }: Writer, { line, draft }: Incoming, passage: number, at: number): void {
  const author = line.author ?? 'owner'
  appendToJournal(store, { kind: 'fact', passage, at, author, text: draft.text, detail: { imported: true } })
}

/** Takes a known fact's kind and evidence from the file if it was written there later, so that confirming it travels. */
function catchUp(
  writer: Writer,
  scope: Scope,
  placed: Placed & { known: Passage },
  evidence: readonly StoredEvidence[],
  now: number,
): void {
  const { store } = writer
  const { line, draft, seq, known } = placed
  if (!passageById(scope, known.id)) return
  const at = timeOf(line.affirmedAt ?? line.at, 0, now)
  const isLater = at > lastAffirmed(scope, known)
  const own = detailsOf(scope, known).evidence
  if (isLater) journal(writer, placed, seq, at)
  if (draft.kind !== 'fact' && (isLater || known.subkind === 'fact')) setKind(store, seq, draft.kind)
  if (!isLater && own.length > 0) return
  if (evidence.some(({ fingerprint }) => fingerprint))
    for (const cited of own)
      if (cited.fingerprint && draft.paths.includes(cited.fingerprint.path)) dropEvidence(store, seq, cited)
  // A line that only names a file has nothing to compare, and must not undo a fingerprint.
  for (const cited of evidence)
    if (cited.fingerprint || !own.some(({ ref }) => ref === cited.ref)) putEvidence(store, seq, cited)
}

/** Makes a new fact the next version of the memory's barer writings of it, and returns how many those are. */
function replaceBarer(
  { store }: Writer,
  scope: Scope,
  { draft, seq }: Placed,
  evidence: readonly StoredEvidence[],
  inFile: ReadonlySet<number>,
  now: number,
): number {
  const twins = findTwins(scope, draft).filter((twin) => !inFile.has(twin.seq))
  const barer = barerTwins(scope, twins, draft, evidence)
  for (const twin of barer) {
    for (const cited of keptEvidence(scope, twin, evidence)) putEvidence(store, seq, cited)
    if (draft.kind === 'fact' && twin.subkind) setKind(store, seq, twin.subkind)
    if (isWithheld(store, twin.seq)) withholdLike(store, seq, [twin])
    archivePassage(store, twin.id, { at: now, author: 'owner', successor: seq })
  }
  return barer.length
}

/** Retires or restores a fact as the file says, unless this memory knows something later. Returns whether it retired it. */
function settleStatus(
  { store }: Writer,
  scope: Scope,
  { line, draft, id, known }: Placed,
  successor: number | undefined,
  now: number,
): boolean {
  if (isCurrent(line)) {
    const retired = known && archiveEntriesOf(scope, known).findLast(({ restoredAt }) => restoredAt === null)
    // A line with no date, such as a bullet, says nothing about being later.
    if (retired && timeOf(line.affirmedAt ?? line.at, 0, now) > retired.at) restorePassage(store, id, now)
    return false
  }
  const at = timeOf(line.retiredAt, draft.at, now)
  if (known && (!passageById(scope, id) || lastAffirmed(scope, known) > at)) return false
  archivePassage(store, id, { at, author: line.retiredBy ?? 'owner', reason: line.reason, successor })
  return true
}
