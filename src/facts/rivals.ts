import { Matcher } from '../store/memory/match'
import type { Passage } from '../store/memory/passage'
import { factsOnTopics } from '../store/memory/read-facts'
import { passagesBySeq } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'
import type { FactDraft } from './draft-fact'
import { type Relation, relate } from './sentences/relate'
import { readStatements, type Statement } from './sentences/statement'

export type Rival = { fact: Passage; relation: Exclude<Relation, 'unrelated'> }

const PER_TOPIC = 8
const BY_WORDS = 20
const MOST_WORDS = 24
const CACHED_FACTS = 2000

/** The newest facts on a busy topic are compared again at every write. */
const parsed = new Map<string, Statement[]>()

/** Returns the current facts, among those that the reader sees, that a new one corrects or may conflict with. */
export function findRivals(scope: Scope, draft: FactDraft): Rival[] {
  const topics = draft.topics.filter((topic) => topic !== draft.gist)
  const isChange = draft.statements.some((statement) => statement.isChange)
  // "We dropped Redis" has no subject in common with the facts that it ends.
  const near = [
    ...factsOnTopics(scope, topics, PER_TOPIC),
    ...(isChange ? sharingWords(scope, draft.text) : []),
  ]
  return [...new Map(near.map((fact) => [fact.seq, fact])).values()].flatMap((fact) => {
    if (differ(fact.key, draft.key)) return []
    const relation = relate(statementsOf(fact), draft.statements)
    if (relation === 'unrelated') return []
    // The same words about another thing: each service has its own timeout.
    const isOtherThing = differ(fact.name?.toLowerCase(), draft.about?.toLowerCase())
    if (isOtherThing) return isChange ? { fact, relation: 'conflicts' } : []
    const isElsewhere =
      fact.paths.length > 0 &&
      draft.paths.length > 0 &&
      !fact.paths.some((path) => draft.paths.includes(path))
    return { fact, relation: isElsewhere && !isChange ? 'conflicts' : relation }
  })
}

function differ(old: string | null | undefined, next: string | undefined): boolean {
  return Boolean(old && next) && old !== next
}

function sharingWords(scope: Scope, text: string): Passage[] {
  const wanted = [...new Set(stemsOf(text))].slice(0, MOST_WORDS).map((term) => ({ term, share: 1 }))
  const { hits } = new Matcher([scope]).match(wanted, { filter: { kinds: ['fact'] }, count: BY_WORDS })
  return passagesBySeq(
    scope,
    hits.map(({ seq }) => seq),
  )
}

function statementsOf({ id, text }: Passage): Statement[] {
  if (parsed.size >= CACHED_FACTS) parsed.clear()
  const statements = parsed.get(id) ?? readStatements(text)
  parsed.set(id, statements)
  return statements
}
