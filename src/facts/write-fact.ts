import { archivePassage, restorePassage } from '../store/memory/archive'
import { inheritCorrections } from '../store/memory/corrections'
import {
  addFact,
  addLookAlike,
  dropEvidence,
  dropRanges,
  isWithheld,
  pairWithKeyHolders,
  putEvidence,
  type StoredEvidence,
  setApproved,
  setEvidence,
  setKind,
  setPending,
  withholdLike,
} from '../store/memory/facts'
import type { Passage } from '../store/memory/passage'
import { detailsOf, factsOnTopics, factsWithKey, isDistilled, pathsUnder } from '../store/memory/read-facts'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { appendToJournal, type Writer } from '../store/memory/write-passages'
import type { FactDraft } from './draft-fact'
import { findRivals } from './rivals'
import { lapsedEvidence } from './staleness'
import { currentVersions } from './versions'

export type FactWrite = {
  draft: FactDraft
  evidence: readonly StoredEvidence[]
  author: string
  /** What the writer sees. Nothing outside it is retired, matched or named. */
  scope: Scope
  /** For the owner, what agents see: a fact that only a private one replaced is still current there. */
  agentsScope?: Scope | undefined
  /** Facts that the writer said it replaces. */
  supersedes: readonly Passage[]
  /** Whether a fact is on a topic that another agent holds. Such a fact is neither retired nor quoted. */
  isHeld?: (fact: Passage) => boolean
  /** The draft and its evidence are all there is to the fact. Otherwise it keeps what an earlier writing had besides. */
  isExact?: boolean
}

export type Written = {
  id: string
  superseded: Passage[]
  conflicts: Passage[]
  /** Whether it confirms or corrects a fact that teammates may not see, and so is kept from them too. */
  withheld: boolean
}

const MOST_TWINS = 50
const MOST_CONFLICTS = 5

/** Returns the visible writings of the same fact, retired ones too, newest first. */
export function findTwins(scope: Scope, draft: FactDraft): Passage[] {
  return factsOnTopics(scope, [draft.gist], MOST_TWINS, { archived: true })
}

type Particulars = {
  about?: string | null | undefined
  key?: string | null | undefined
  paths: readonly string[]
}

function covers(fuller: Particulars, barer: Particulars): boolean {
  const has = (name: 'about' | 'key'): boolean =>
    !barer[name] || barer[name].toLowerCase() === fuller[name]?.toLowerCase()
  return has('about') && has('key') && barer.paths.every((path) => fuller.paths.includes(path))
}

const particularsOf = (scope: Scope, twin: Passage): Particulars => ({
  about: twin.name,
  key: twin.key,
  paths: pathsUnder(scope, twin),
})

/** Returns the twin that already says all that the draft does; a current one if there is one. */
export function sameFact(scope: Scope, twins: readonly Passage[], draft: FactDraft): Passage | undefined {
  const covering = twins.filter((twin) => covers(particularsOf(scope, twin), draft))
  return (
    covering.find(({ id }) => passageById(scope, id)) ??
    covering.find(({ id }) => id === draft.id) ??
    covering[0]
  )
}

/** New evidence takes the place of what has lapsed, or a fact whose code was rewritten could never be confirmed. */
function replacedEvidence(
  scope: Scope,
  twin: Passage,
  evidence: readonly StoredEvidence[],
): StoredEvidence[] {
  const isCheckable = evidence.some(({ kind, fingerprint }) => fingerprint || kind === 'fact')
  return isCheckable ? lapsedEvidence(scope, twin) : []
}

/** Returns the current twins whose next version the draft is: the same words with a path, subject or key added. */
export function barerTwins(
  scope: Scope,
  twins: readonly Passage[],
  draft: FactDraft,
  evidence: readonly StoredEvidence[],
): Passage[] {
  return twins.filter((twin) => {
    if (!passageById(scope, twin.id)) return false
    const { about, key, paths } = particularsOf(scope, twin)
    const replaced = replacedEvidence(scope, twin, evidence)
    const left = replaced.map(({ fingerprint }) => fingerprint?.path)
    // A file that the fact still cites is carried into the next version, which must then rest on it.
    const cited = evidenceBesides(scope, twin, replaced).map(({ fingerprint }) => fingerprint?.path)
    const stays = (path: string): boolean => !left.includes(path) || cited.includes(path)
    return covers(draft, {
      about: about && stays(about) ? about : undefined,
      key,
      paths: paths.filter(stays),
    })
  })
}

/** Returns the evidence of a twin that its next version takes over. */
export function keptEvidence(
  scope: Scope,
  twin: Passage,
  evidence: readonly StoredEvidence[],
): StoredEvidence[] {
  return evidenceBesides(scope, twin, replacedEvidence(scope, twin, evidence))
}

function evidenceBesides(scope: Scope, twin: Passage, replaced: readonly StoredEvidence[]): StoredEvidence[] {
  return detailsOf(scope, twin).evidence.filter(({ ref }) => !replaced.some((each) => each.ref === ref))
}

/** Writes a fact, or affirms it if it is known, and retires what it replaces. Call it inside a write. */
export function writeFact(writer: Writer, write: FactWrite): Written {
  const { store } = writer
  const { draft, author, scope, agentsScope } = write
  const { at, text } = draft
  const twins = findTwins(scope, draft)
  // A private twin with more to it is another fact, or agents would never get this one.
  const isPeer = (twin: Passage): boolean =>
    !agentsScope ||
    covers(draft, particularsOf(scope, twin)) ||
    passageById(agentsScope, twin.id, { archived: true }) !== undefined
  // A distilled fact goes with its turn or its run, so one that is written outright takes its place.
  const distilled = twins.filter((twin) => isDistilled(scope, twin))
  const same = write.isExact
    ? passageById(scope, draft.id, { archived: true })
    : sameFact(
        scope,
        twins.filter((twin) => isPeer(twin) && !distilled.includes(twin)),
        draft,
      )
  const id = same?.id ?? draft.id
  const key = same?.key ?? draft.key
  const others = (facts: readonly Passage[]): Passage[] => [
    ...new Map(facts.filter((fact) => fact.id !== id).map((fact) => [fact.id, fact])).values(),
  ]
  const barer = barerTwins(scope, others(twins), draft, write.evidence)

  const views = agentsScope ? [scope, agentsScope] : [scope]
  const rivals = views.flatMap((view) => findRivals(view, draft)).filter(({ fact }) => !write.isHeld?.(fact))
  const superseded = others([
    ...write.supersedes,
    ...barer,
    ...distilled.filter((twin) => passageById(scope, twin.id)),
    ...(key ? views.flatMap((view) => factsWithKey(view, key)) : []),
    ...rivals.filter(({ relation }) => relation === 'corrects').map(({ fact }) => fact),
  ])
  const isRevived = same !== undefined && !passageById(scope, same.id)
  const versions = isRevived ? currentVersions(scope, same).filter((fact) => !write.isHeld?.(fact)) : []
  const conflicts = others([...versions, ...rivals.map(({ fact }) => fact)])
    .filter((fact) => !superseded.some(({ seq }) => seq === fact.seq))
    .slice(0, MOST_CONFLICTS)

  const seq = same?.seq ?? addFact(writer, draft)
  const kind = draft.kind === 'fact' && !write.isExact ? barer[0]?.subkind : same && draft.kind
  if (kind) setKind(store, seq, kind)
  const withheld = settleApproval(writer, seq, write, same, superseded)
  if (write.isExact) setEvidence(store, seq, write.evidence)
  else keepEvidence(writer, seq, write, same, barer)
  restorePassage(store, id, at)
  for (const old of superseded) archivePassage(store, old.id, { at, author, successor: seq })
  for (const old of superseded) inheritCorrections(store, seq, old.seq)
  for (const other of conflicts) addLookAlike(store, seq, other.seq)
  if (key) pairWithKeyHolders(store, seq, key)
  appendToJournal(store, { kind: 'fact', passage: seq, at, author, text })
  return { id, superseded, conflicts, withheld }
}

/** Decides whether teammates may see what was written. Returns whether it stays withheld, as it was before. */
function settleApproval(
  { store }: Writer,
  seq: number,
  { scope, draft }: FactWrite,
  same: Passage | undefined,
  superseded: readonly Passage[],
): boolean {
  const before = same ? [same, ...superseded] : superseded
  const isCurrent = same !== undefined && passageById(scope, same.id) !== undefined
  if (isCurrent && detailsOf(scope, same).approved) return false
  // Confirming or correcting a fact says that it is true, not that others may read it.
  if (before.some((fact) => isWithheld(store, fact.seq))) {
    withholdLike(store, seq, before)
    return true
  }
  // The owner approves only the paths that they wrote; an agent that revives a fact does not revive its approval.
  if (scope.reader !== 'owner') {
    if (before.length > 0) setPending(store, seq)
  } else if (!same || pathsUnder(scope, same).every((path) => draft.paths.includes(path)))
    setApproved(store, seq, true)
  return false
}

function keepEvidence(
  { store }: Writer,
  seq: number,
  { scope, evidence }: FactWrite,
  same: Passage | undefined,
  barer: readonly Passage[],
): void {
  for (const each of same ? replacedEvidence(scope, same, evidence) : []) dropEvidence(store, seq, each)
  for (const twin of barer)
    for (const each of keptEvidence(scope, twin, evidence)) putEvidence(store, seq, each)
  // Teammates see an approved fact's links, so an agent cannot add one to it.
  const isSealed = same !== undefined && scope.reader !== 'owner' && detailsOf(scope, same).approved
  // Citing a file again is how a stale fact is confirmed, and its lines may have moved since.
  for (const { fingerprint } of evidence) if (fingerprint) dropRanges(store, seq, fingerprint.path)
  for (const each of evidence) if (!(isSealed && each.kind === 'url')) putEvidence(store, seq, each)
}
