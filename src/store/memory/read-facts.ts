import type { Stance, StoredEvidence } from './facts'
import { type Filter, gate, PASSAGES } from './gate'
import type { Passage } from './passage'
import { MARKED_BY_HAND } from './privacy'
import { passagesBySeq, selectPassages } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'
import type { Store } from './store'

/** What is kept about a fact besides its passage. It is looked up only for passages that a scope gave. */
export type FactDetails = {
  approved: boolean
  returned: boolean
  stances: Stance[]
  /** Not yet checked against the reader's scope. */
  evidence: StoredEvidence[]
  hasLookAlikes: boolean
}

/** One stay in the archive. */
export type ArchiveEntry = {
  at: number
  author: string
  reason: string | null
  successor: number | null
  restoredAt: number | null
}

/** How far back through one topic's facts to look for current ones. */
const TOPIC_DEPTH = 200

/** Returns every fact that the reader sees, oldest first, but not the notes that `done` left. */
export function allFacts(scope: Scope, filter?: Filter): Passage[] {
  return selectPassages(scope, {
    where: 'p.seq IN (SELECT passage FROM facts EXCEPT SELECT fact FROM notes)',
    rest: 'ORDER BY p.at, p.seq',
    filter,
  })
}

/** Returns the `seq` of every fact that the reader sees, in order. */
export function factSeqs(scope: Scope): number[] {
  const { where, values } = gate(scope)
  return sql(scope).values<number>(
    `SELECT p.seq FROM facts f CROSS JOIN ${PASSAGES} WHERE p.seq = f.passage AND ${where} ORDER BY f.passage`,
    values,
  )
}

/** Returns the facts that the reader sees and that another has replaced, oldest first. */
export function supersededFacts(scope: Scope): Passage[] {
  const where = 'p.id IN (SELECT passage FROM archive WHERE successor IS NOT NULL AND restored_at IS NULL)'
  return selectPassages(scope, { where, rest: 'ORDER BY p.seq', filter: { archived: true } })
}

/** Returns the forgotten passages that `allFacts` does not give: commits, code, turns and notes. */
export function forgottenPassages(scope: Scope): Passage[] {
  const where = `p.id IN (SELECT passage FROM archive WHERE successor IS NULL AND restored_at IS NULL)
    AND (p.kind <> 'fact' OR p.seq IN (SELECT fact FROM notes))`
  return selectPassages(scope, { where, rest: 'ORDER BY p.seq', filter: { archived: true } })
}

/** Returns the facts that the reader sees under a key. */
export function factsWithKey(scope: Scope, key: string, filter?: Filter): Passage[] {
  const where = 'p.seq IN (SELECT passage FROM facts WHERE key = @key)'
  return selectPassages(scope, { where, values: { key }, rest: 'ORDER BY p.seq', filter })
}

/** Returns up to `count` of the newest visible facts under each topic, newest first. */
export function factsOnTopics(
  scope: Scope,
  topics: readonly string[],
  count: number,
  filter?: Filter,
): Passage[] {
  // Most topics are new, and finding that out is cheaper than building a gate.
  const known = topics.filter((topic) => sql(scope).value('SELECT 1 FROM fact_topics WHERE topic = ?', topic))
  if (known.length === 0) return []
  const { where, values } = gate(scope, filter)
  const seqs = known.flatMap((topic) =>
    sql(scope).values<number>(
      `SELECT p.seq FROM (SELECT fact FROM fact_topics WHERE topic = @topic ORDER BY fact DESC LIMIT ${TOPIC_DEPTH}) filed
       CROSS JOIN ${PASSAGES} WHERE p.seq = filed.fact AND ${where} LIMIT ${count}`,
      { ...values, topic },
    ),
  )
  return passagesBySeq(scope, seqs, filter).sort((a, b) => b.seq - a.seq)
}

/** Returns the visible facts whose `about` is this, in any letter case, or that cite this symbol. */
export function factsAbout(scope: Scope, thing: string): Passage[] {
  const where = `p.seq IN (SELECT passage FROM facts WHERE about = @thing COLLATE NOCASE OR key = @thing
    UNION SELECT fact FROM evidence WHERE fingerprint ->> 'symbol' = @thing)`
  return selectPassages(scope, { where, values: { thing }, rest: 'ORDER BY p.seq' })
}

export function detailsOf(scope: Scope, { seq }: Passage): FactDetails {
  const row = sql(scope).get<{
    approved: number
    returned: number
    stances: string
    evidence: string
    paired: number
  }>(
    `SELECT approved, returned, stances, EXISTS (SELECT 1 FROM look_alikes WHERE fact = passage) AS paired,
       (SELECT json_group_array(json_object('kind', e.kind, 'ref', ref, 'fingerprint', json(fingerprint)))
        FROM evidence e WHERE fact = passage) AS evidence
     FROM facts WHERE passage = ?`,
    seq,
  )
  return {
    approved: row?.approved === 1,
    returned: row?.returned === 1,
    stances: JSON.parse(row?.stances ?? '[]'),
    evidence: JSON.parse(row?.evidence ?? '[]', (_, value) => value ?? undefined),
    hasLookAlikes: row?.paired === 1,
  }
}

export function isDistilled(scope: Scope, { seq }: Passage): boolean {
  return sql(scope).value('SELECT 1 FROM passages WHERE seq = ? AND within IS NOT NULL', seq) !== undefined
}

/** Returns the look-alikes of a fact that are current for this reader. */
export function lookAlikesOf(scope: Scope, { seq }: Passage, filter?: Filter): Passage[] {
  const where = 'p.seq IN (SELECT other FROM look_alikes WHERE fact = @seq)'
  return selectPassages(scope, { where, values: { seq }, rest: 'ORDER BY p.seq DESC', filter })
}

/** Returns the facts with the one most lately written first. Writing a fact again makes it new again. */
export function newestFirst(scope: Scope, facts: readonly Passage[], asOf: number = Infinity): Passage[] {
  if (facts.length < 2) return [...facts]
  const order = sql(scope).values<number>(
    `SELECT passage FROM journal WHERE passage IN (SELECT value FROM json_each(?)) AND at <= ?
     GROUP BY passage ORDER BY max(at) DESC, max(entry) DESC`,
    JSON.stringify(facts.map(({ seq }) => seq)),
    asOf,
  )
  const bySeq = new Map(facts.map((fact) => [fact.seq, fact]))
  return order.flatMap((seq) => bySeq.get(seq) ?? [])
}

/** Returns when a fact was last written or restored. */
export function lastAffirmed(scope: Scope, { seq, id }: Passage): number {
  const query = `SELECT max(at) FROM (SELECT at FROM journal WHERE passage = ?
    UNION ALL SELECT restored_at FROM archive WHERE passage = ?)`
  return sql(scope).value<number>(query, seq, id) ?? 0
}

/** Returns a passage's stays in the archive, oldest first, less those that only hidden facts caused. */
export function archiveEntriesOf(scope: Scope, { id }: Passage): ArchiveEntry[] {
  const { entryShown, values } = gate(scope)
  return sql(scope).all<ArchiveEntry>(
    `SELECT at, author, reason, successor, restored_at AS restoredAt
     FROM archive a WHERE a.passage = @id AND ${entryShown} ORDER BY entry`,
    { ...values, id },
  )
}

/** Returns the visible facts that this one has ever replaced, or been replaced by. */
export function versionsBeside(scope: Scope, { seq, id }: Passage): Passage[] {
  const where = `p.seq IN (SELECT successor FROM archive WHERE passage = @id
    UNION SELECT old.seq FROM archive a JOIN passages old ON old.id = a.passage WHERE a.successor = @seq)`
  return selectPassages(scope, { where, values: { seq, id }, filter: { archived: true } })
}

/** Returns every path that a passage rests on, those outside the repo too. It is for writing, not for showing. */
export function pathsUnder(scope: Scope, { origin }: Passage): string[] {
  // A turn also stands on the marked path that hid the rest of its session.
  return sql(scope).values<string>(
    `SELECT DISTINCT t.path FROM origin_paths op JOIN paths t ON t.id = op.path
     WHERE op.origin = @origin OR t.privacy = ${MARKED_BY_HAND} AND op.origin IN (
       SELECT m.origin FROM origins o JOIN marked_sessions m ON m.session = o.ref
       WHERE o.id = @origin AND (m.at, m.origin) <= (o.at, o.id))
     ORDER BY t.path`,
    { origin },
  )
}

/** Returns whether any fact has a fingerprint to check. */
export function citesCode(store: Store): boolean {
  return sql(store).value('SELECT 1 FROM evidence WHERE fingerprint IS NOT NULL') !== undefined
}
