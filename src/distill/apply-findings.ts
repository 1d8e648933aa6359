import { agentScope } from '../access/scopes'
import { writeMemory } from '../access/sorting'
import { draftFact, type FactDraft } from '../facts/draft-fact'
import { findRivals } from '../facts/rivals'
import { proposeRetirement } from '../facts/suggestions/retirement-kinds'
import { findTwins } from '../facts/write-fact'
import type { Checkout } from '../project/project'
import { loadPurged } from '../sources/purge-marks'
import { finishRun, waitingTurns } from '../store/memory/distill-runs'
import { addFact, addLookAlike, putEvidence } from '../store/memory/facts'
import { keyedId } from '../store/memory/ids'
import type { Passage } from '../store/memory/passage'
import { lastAffirmed, pathsUnder } from '../store/memory/read-facts'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { appendToJournal, type Writer } from '../store/memory/write-passages'
import type { Finding } from './check-answer'

export type Applied = {
  facts: { id: string; kind: string; text: string; turn: string }[]
  /** How many of the model's facts were in memory already, retired ones included. */
  known: number
  /** How many merges and retirements now wait in `facts suggest`. */
  suggestions: number
}

/** One write, as the run's agent. */
type Applying = { writer: Writer; scope: Scope; run: number; author: string; at: number; applied: Applied }

/** Writes all that waits, this run's findings and those of unfinished runs before it, in one transaction. */
export async function applyFindings(checkout: Checkout, run: number, author: string): Promise<Applied> {
  const before = agentScope(checkout)
  const waiting = waitingTurns<Finding>(before).flatMap(({ turn, found }) =>
    found.map((finding) => ({ turn, finding })),
  )
  const drafts = await Promise.all(
    waiting.map(({ turn, finding }) =>
      finding.type === 'fact'
        ? // Dated as its turn is, so that an old session does not outrank what was settled since.
          draftFact(checkout.store, {
            text: finding.text,
            kind: finding.kind,
            paths: pathsUnder(before, turn),
            at: turn.at,
          })
        : undefined,
    ),
  )

  return writeMemory(checkout, (writer) => {
    const scope = agentScope(checkout)
    const purged = loadPurged(checkout)
    const applied: Applied = { facts: [], known: 0, suggestions: 0 }
    const applying = { writer, scope, run, author, at: checkout.machine.now(), applied }
    for (const [index, { turn, finding }] of waiting.entries()) {
      const draft = drafts[index]
      if (!passageById(scope, turn.id)) continue
      if (finding.type !== 'fact') propose(applying, turn, finding)
      else if (draft && !purged.text(draft.text)) addDistilled(applying, turn, draft)
    }
    finishRun(writer.store, run)
    return applied
  })
}

/** Unlike `remember`, this neither revives nor retires anything: nobody is there to see a wrong guess. */
function addDistilled(applying: Applying, turn: Passage, draft: FactDraft): void {
  const { writer, scope, author, applied } = applying
  const { store } = writer
  const { text, kind, at } = draft
  // Its turn can make it private, so its turn is in its id.
  const id = keyedId(store, 'distilled', turn.id, text)
  if (findTwins(scope, draft).length > 0) {
    applied.known++
    return
  }
  const rivals = findRivals(scope, draft)
  const seq = addFact(writer, { ...draft, id, within: turn.id })
  putEvidence(store, seq, { kind: 'session', ref: turn.id })
  appendToJournal(store, { kind: 'fact', passage: seq, at, author, text })
  applied.facts.push({ id, kind, text, turn: turn.id })
  for (const { fact, relation } of rivals) {
    addLookAlike(store, seq, fact.seq)
    if (relation === 'corrects' && lastAffirmed(scope, fact) <= at)
      propose(applying, turn, { type: 'retirement', fact: fact.id, quote: text }, id)
  }
}

function propose(
  { writer, scope, run, author, at, applied }: Applying,
  turn: Passage,
  finding: Exclude<Finding, { type: 'fact' }>,
  heirId: string | undefined = finding.type === 'merge' ? finding.heir : undefined,
): void {
  const fact = passageById(scope, finding.fact)
  const heir = heirId === undefined ? undefined : passageById(scope, heirId)
  if (!fact || (heirId !== undefined && !heir)) return
  const grounds = finding.type === 'retirement' ? { turn, quote: finding.quote } : undefined
  if (proposeRetirement(writer.store, { fact, heir, grounds, run, author, at })) applied.suggestions++
}
