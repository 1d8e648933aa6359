import type { LocalContext } from '../../access/admit'
import { checkoutOf } from '../../access/admit'
import { inheritRules } from '../../access/inherit-rules'
import { agentScope, personalScope } from '../../access/scopes'
import { writeMemory } from '../../access/sorting'
import { draftFact } from '../../facts/draft-fact'
import { factStore } from '../../facts/fact-store'
import type { FactKind } from '../../facts/kinds'
import type { Repo } from '../../repo/find-repo'
import { git } from '../../repo/git'
import type { StoredRules } from '../../store/access/rules'
import { addFollowed, addRule, readRules } from '../../store/access/rules'
import { addFact, setApproved } from '../../store/memory/facts'
import { markAsNote, notesOn } from '../../store/memory/notes'
import type { Passage } from '../../store/memory/passage'
import { indexable } from '../../store/memory/passage'
import { factsAsOf, mendedAsOf, touchesAsOf, turnsAsOf } from '../../store/memory/past'
import { detailsOf } from '../../store/memory/read-facts'
import type { Scope } from '../../store/memory/scope'
import { addSuccess, addTouch, addTurn } from '../../store/memory/write-messages'
import type { Writer } from '../../store/memory/write-passages'
import { appendToJournal, hasPassage } from '../../store/memory/write-passages'
import { impactsOf } from '../../text/terms'

/**
 * What an agent could have had from a memory at a moment, besides commits and files. It is listed and then
 * written into a new memory: were the real one copied and cut down, whatever was overlooked would show.
 */
export type Past = {
  /** The branch of the last turn. Today's name for it could give the answer away. */
  branch: string
  rules: Pick<StoredRules, 'patterns' | 'followed'>
  turns: PastTurn[]
  facts: PastFact[]
  personalFacts: PastFact[]
}

type PastTurn = Passage & { touches: ReturnType<typeof touchesAsOf>; mended: ReturnType<typeof mendedAsOf> }
type PastFact = Passage & { approved: boolean; isNote: boolean }

const USUAL_BRANCH = 'main'

/** Returns the past of a repo's memory, which is empty if it has none. It only reads. */
export async function readPastMemory({ projects }: LocalContext, repo: Repo, asOf: number): Promise<Past> {
  const checkout = projects.existing(repo)
  if (!checkout)
    return {
      branch: USUAL_BRANCH,
      rules: { patterns: [], followed: [] },
      turns: [],
      facts: [],
      personalFacts: [],
    }
  const scope = agentScope(checkout)
  const turns = turnsAsOf(scope, asOf).map((turn) => ({
    ...turn,
    touches: touchesAsOf(scope, turn, asOf),
    mended: mendedAsOf(scope, turn, asOf),
  }))
  const branch = turns.findLast((turn) => turn.branch)?.branch ?? USUAL_BRANCH
  const factsIn = (from: Scope): PastFact[] => {
    const notes = notesOn(from, branch, { asOf }).map(({ id }) => id)
    return factsAsOf(from, asOf).map((fact) => ({
      ...fact,
      approved: detailsOf(from, fact).approved,
      isNote: notes.includes(fact.id),
    }))
  }
  const personal = projects.existingPersonal()
  const { outer, patterns, followed } = readRules(checkout.access)
  const isBranchName = await git(repo, ['check-ref-format', '--branch', branch]).then(
    (name) => name.trim() === branch,
    () => false,
  )
  return {
    branch: isBranchName ? branch : USUAL_BRANCH,
    rules: { patterns: [...outer.flatMap(inheritRules), ...patterns], followed },
    turns,
    facts: factsIn(scope),
    personalFacts: personal ? factsIn(personalScope(checkout, personal, 'agent')) : [],
  }
}

/** Writes a past into the new memory that the context stands in. */
export async function writePastMemory(context: LocalContext, past: Past): Promise<void> {
  const checkout = checkoutOf(context)
  const { access } = checkout
  access.write(() => {
    for (const pattern of past.rules.patterns) addRule(access, pattern)
    for (const [path, marked] of past.rules.followed) addFollowed(access, path, marked)
  })
  writeMemory(checkout, (writer) => {
    for (const turn of past.turns) writeTurn(writer, turn)
  })
  await writeFacts(factStore(context, checkout, 'project'), past.facts, past.branch)
  if (past.personalFacts.length > 0)
    await writeFacts(factStore(context, checkout, 'personal'), past.personalFacts, past.branch)
}

function writeTurn(writer: Writer, turn: PastTurn): void {
  const { id, text, at, ref, origin, touches, mended } = turn
  const place = { host: turn.host ?? '', session: ref, exchange: String(origin), at }
  addTurn(writer, {
    ...place,
    opens: true,
    author: turn.author ?? '',
    part: turn.part ?? undefined,
    branch: turn.branch ?? undefined,
    drafts: [{ id, text, impacts: impactsOf(indexable(turn)) }],
  })
  for (const touch of touches) addTouch(writer, { ...place, ...touch })
  if (mended) addSuccess(writer, { ...place, ...mended })
}

/** Without their evidence, which is replaced when a fact is confirmed and so may be of later code. */
async function writeFacts(
  into: ReturnType<typeof factStore>,
  facts: readonly PastFact[],
  branch: string,
): Promise<void> {
  const { store } = into
  const drafted = await Promise.all(
    facts.map(async (fact) => {
      const { text, subkind, name, key, paths, at } = fact
      const kind = subkind as FactKind
      const draft = await draftFact(store, {
        text,
        kind,
        about: name ?? undefined,
        key: key ?? undefined,
        paths,
        at,
      })
      return { ...fact, draft }
    }),
  )
  into.write((writer) => {
    for (const { draft, text, at, author, approved, isNote } of drafted) {
      if (hasPassage(store, draft.id)) continue
      const passage = addFact(writer, draft)
      setApproved(store, passage, approved)
      appendToJournal(store, {
        kind: 'fact',
        passage,
        at,
        author: author ?? '',
        text,
        detail: { imported: true },
      })
      if (isNote) markAsNote(store, passage, branch)
    }
  })
}
