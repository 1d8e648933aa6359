import { isDocument } from '../repo/file-roles'
import { type Change, recentChanges, visibleFiles } from '../store/memory/code-map'
import type { Passage } from '../store/memory/passage'
import type { Scope } from '../store/memory/scope'
import { counted, oneLine } from '../text/phrases'
import { stemsOf, tokensOf } from '../text/words'
import { familiarPart } from './familiar'
import { importEdges } from './imports'
import type { Search } from './rank'
import { type Ranked, type Ranking, rankPassages } from './rank'

/** One kind of reason to open a file: for each file, how strong it is, from 0 to 1, and how to say it. */
export type Signal = Map<string, { strength: number; reason: string }>

/** What there is to go on for one goal, all of it from what the reader sees. */
export type Leads = {
  scope: Scope
  files: Set<string>
  /** The weight of each of the goal's terms. */
  weights: Map<string, number>
  code: Ranked[]
  history: Ranked[]
}

/** Ticket numbers and labels such as "feat:" say nothing of where the work is. */
const BOOKKEEPING = /#\d+\b|^(?:feat|fix|chore|refactor|perf|style)(?=[(!:])/gi
const CODE_HITS = 60
const HISTORY_HITS = 30
const RECENT_COMMITS = 300
const COMMITS_PER_SEED = 100
/** A commit that touches more is a sweep, and says nothing about what belongs together. */
const SWEEP = 20

/** Returns what the one search pipeline finds for a goal, in code and in what was said and done before. */
export function findLeads(
  scope: Scope,
  { goal, also, now }: { goal: string } & Pick<Search, 'also' | 'now'>,
): Leads {
  const task = goal.replace(BOOKKEEPING, ' ')
  const rank = (kinds: Passage['kind'][], limit: number): Ranking => {
    const search = { also, limit, now, filter: { kinds } }
    const ranking = rankPassages([scope], { ...search, question: task })
    // Unlike a question, a goal often names what does not exist yet.
    const question = ranking.ranked.length === 0 && familiarPart([scope], task)
    return question ? rankPassages([scope], { ...search, question }) : ranking
  }
  const { ranked: code, weights } = rank(['file', 'symbol'], CODE_HITS)
  const history = rank(['commit', 'session', 'fact'], HISTORY_HITS).ranked
  return { scope, files: new Set(visibleFiles(scope)), weights, code, history }
}

type Vote = [path: string, strength: number, reason: string]

/** Adds up the votes for each file, scaled so that the strongest is 1. The reason is that of its best vote. */
function tally(votes: readonly Vote[]): Signal {
  const signal: Signal = new Map()
  for (const [path, strength, reason] of votes.toSorted((a, b) => b[1] - a[1])) {
    const earlier = signal.get(path) ?? { strength: 0, reason }
    signal.set(path, { ...earlier, strength: earlier.strength + strength })
  }
  const strongest = [...signal.values()].reduce(
    (most, { strength }) => Math.max(most, strength),
    Number.MIN_VALUE,
  )
  for (const entry of signal.values()) entry.strength /= strongest
  return signal
}

/** Files whose text matches. Each further match in a file counts for less. */
export function byText({ code, weights }: Leads): Signal {
  const seen = new Map<string, number>()
  return tally(
    code.map(({ passage: { ref, kind, name, line, text }, score }) => {
      const earlier = seen.get(ref) ?? 0
      seen.set(ref, earlier + 1)
      const words =
        earlier > 0 ? [] : tokensOf(text).filter((token) => stemsOf(token).some((stem) => weights.has(stem)))
      const shown = [...new Map(words.map((word) => [stemsOf(word).join(), word])).values()].slice(0, 3)
      const reason =
        kind === 'symbol'
          ? `defines ${name} at line ${line}`
          : shown.length > 0
            ? `mentions ${shown.join(', ')}`
            : 'its path matches'
      return [ref, (score * (isDocument(ref) ? 0.7 : 1)) / (earlier + 1) ** 2, reason]
    }),
  )
}

/** Files whose path has the goal's words. A word that few paths have says more. */
export function byName({ files, weights }: Leads): Signal {
  const named = [...files].map((path) => ({
    path,
    terms: [...new Set(stemsOf(path.replace(/(?<=\w)\.\w+$/, '')))].filter((stem) => weights.has(stem)),
  }))
  const counts = new Map<string, number>()
  for (const term of named.flatMap(({ terms }) => terms)) counts.set(term, (counts.get(term) ?? 0) + 1)
  return tally(
    named.flatMap(({ path, terms }) =>
      terms.map(
        (term): Vote => [
          path,
          (weights.get(term) ?? 0) / Math.sqrt(counts.get(term) ?? 1),
          'its path matches',
        ],
      ),
    ),
  )
}

/** Files that matching commits changed, and that matching turns and facts rest on. */
export function byHistory({ history, files }: Leads): Signal {
  const best = history[0]?.score ?? 1
  return tally(
    history.flatMap(({ passage: { kind, ref, text, paths }, score }) => {
      const quoted = `"${oneLine(text.split('\n', 1).join(), 70)}"`
      const reason =
        kind === 'commit'
          ? `changed in ${ref.slice(0, 8)} ${quoted}`
          : `${kind === 'fact' ? 'has the fact' : 'was in a session on'} ${quoted}`
      return paths
        .filter((path) => files.has(path))
        .map((path): Vote => [path, (score / best) ** 3 / Math.sqrt(paths.length), reason])
    }),
  )
}

const isFocused = ({ paths }: Change): boolean => paths.length <= SWEEP

/** Files that work has lately been going into. */
export function byActivity({ scope }: Leads): Signal {
  const changes = recentChanges(scope, RECENT_COMMITS).filter(isFocused)
  return tally(
    changes.flatMap(({ paths }, age) =>
      paths.map((path): Vote => [path, 1 / Math.sqrt(age + 10), 'changes often']),
    ),
  )
}

/** Files that tend to change in the same commit as one of the best so far. */
export function byCoChange({ scope, files }: Leads, seeds: ReadonlyMap<string, number>): Signal {
  const signal: Signal = new Map()
  for (const [seed, weight] of seeds) {
    const changes = recentChanges(scope, COMMITS_PER_SEED, [seed]).filter(isFocused)
    const together = new Map<string, number>()
    for (const path of changes.flatMap(({ paths }) => paths))
      together.set(path, (together.get(path) ?? 0) + 1)
    for (const [path, count] of together) {
      const strength = (weight * count) / (changes.length + 2)
      if (path === seed || !files.has(path) || strength <= (signal.get(path)?.strength ?? 0)) continue
      signal.set(path, {
        strength,
        reason: `changed with ${seed} in ${count} of ${counted(changes.length, 'commit')}`,
      })
    }
  }
  return signal
}

/** Files that import one of the best so far, or that it imports. One of many neighbours says little. */
export function byImports({ scope, files }: Leads, seeds: ReadonlyMap<string, number>): Signal {
  const edges = importEdges(scope, [...files])
  const signal: Signal = new Map()
  for (const [seed, weight] of seeds)
    for (const [near, far, verb] of [
      ['to', 'from', 'imports'],
      ['from', 'to', 'is imported by'],
    ] as const) {
      const others = edges.filter((edge) => edge[near] === seed).map((edge) => edge[far])
      const strength = weight / Math.sqrt(others.length)
      for (const path of others)
        if (strength > (signal.get(path)?.strength ?? 0))
          signal.set(path, { strength, reason: `${verb} ${seed}` })
    }
  return signal
}
