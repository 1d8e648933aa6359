import type { View } from '../../access/view'
import { scopesOf } from '../../access/view'
import { findDefinitions } from '../../facts/definitions'
import type { Answer, SourceKind } from '../../reply'
import { isTest } from '../../repo/file-roles'
import { recentChanges, seesPath } from '../../store/memory/code-map'
import { filesEndingIn } from '../../store/memory/file-names'
import type { Passage } from '../../store/memory/passage'
import { commitBySha, passageById } from '../../store/memory/read-passages'
import { namesOf } from '../../store/memory/renames'
import { splitLines } from '../../text/line-range'
import { isShaPrefix } from '../../text/sha-prefix'
import { stemsOf } from '../../text/words'
import { describeAsked } from '../describe'
import { distinct } from '../distinct'
import { fuse } from '../fuse'
import type { Lines } from '../look-up'
import { lookUpFile } from '../look-up'
import { parseQuestion } from '../question'
import type { Search } from '../rank'
import { searchAnswers } from '../search'
import { citeCommits, latestCommits } from './commits'
import { historyOf, type Span, spanAt, spanOf } from './lines'

/** Words that ask for a thing's history, and name nothing in it. */
const OF_HISTORY = new Set(
  stemsOf(`change touch modify edit update commit author history log blame last latest lately recent recently newest
    write wrote written add create introduce first originally file folder line lines function method work happen exist`),
)
/** The last commit on a path that is gone is the one that took it away. */
const OF_GOING = new Set(stemsOf('remove delete drop rename move go went gone'))
const ASKS_FOR_HISTORY = /\b(?:who|when|why|chang\w+|history|blame|commits?|happened)\b/i
const ASKS_FOR_THE_FIRST = /\b(?:add(?:ed)?|creat\w+|introduc\w+|wrote|first|original\w*)\b/i
/** How far back the first commit is looked for. */
const WHOLE_HISTORY = 2000
const MOST_NAMES = 6
const MENTIONS_READ = 15

/** A thing that a question names, and the question without it. */
type Named = { typed: string; rest: string } & (
  | { commit: Passage }
  | { path: string; lines?: Lines | undefined }
  | { symbol: Passage }
)

/** Returns the answers to a question that names a commit, path or definition that the reader sees; else undefined. */
export async function answersOnNamed(view: View, search: Search): Promise<Answer[] | undefined> {
  const named = findNamed(view, search.question)
  if (!named) return undefined
  const { words, period } = parseQuestion(named.rest, search.now)
  const isGone = 'path' in named && !seesPath(view.scope, named.path)
  const isAllItAsks = words.every(
    ({ stem, share }) => share < 1 || OF_HISTORY.has(stem) || (isGone && OF_GOING.has(stem)),
  )
  const own = await answersOn(view, named, { ...search, question: named.rest }, isAllItAsks)
  const { filter } = search
  const isInPeriod = ({ source }: Answer): boolean =>
    !period || !isAllItAsks || (Date.parse(source.at) >= period.from && Date.parse(source.at) <= period.to)
  const kept = own.filter((answer) => passageById(view.scope, answer.id, filter) && isInPeriod(answer))
  if (kept.length === 0) return undefined
  const others = speakingOf(view, named, isAllItAsks ? search : { ...search, question: named.rest })
  const answers =
    isAllItAsks || 'commit' in named ? [...kept, ...others] : fuse([kept, others], ({ id }) => id)
  return distinct(answers).slice(0, search.limit)
}

/** A fact or turn may speak of a thing without resting on it, and a commit of another commit. */
function speakingOf(view: View, named: Named, search: Search): Answer[] {
  const kinds: SourceKind[] = 'commit' in named ? ['fact', 'session', 'commit'] : ['fact', 'session']
  const filter = {
    ...search.filter,
    kinds: kinds.filter((kind) => search.filter?.kinds?.includes(kind) ?? true),
  }
  const found = searchAnswers(scopesOf(view), { ...search, limit: MENTIONS_READ, filter })
  return found.filter(({ text }) => text.includes(named.typed))
}

async function answersOn(view: View, named: Named, search: Search, isAllItAsks: boolean): Promise<Answer[]> {
  const { scope } = view
  const { question, limit, filter } = search
  if ('commit' in named) return citeCommits(scope, [named.commit], filter)
  const span =
    'symbol' in named ? spanOf(named.symbol) : named.lines && spanAt(scope, named.path, named.lines)
  if (isAllItAsks && ASKS_FOR_HISTORY.test(question)) {
    const wantsFirst = ASKS_FOR_THE_FIRST.test(question) && !/\b(?:last|latest|recent\w*)\b/i.test(question)
    const isDated = filter?.asOf !== undefined || parseQuestion(question, search.now).period !== undefined
    const count = wantsFirst || isDated ? WHOLE_HISTORY : limit
    const commits = await commitsOn(view, named, span, count)
    return citeCommits(
      scope,
      (wantsFirst ? commits.reverse() : commits).slice(0, isDated ? undefined : limit),
      filter,
    )
  }
  if (!('path' in named)) return []
  const lines = named.lines ? lookUpFile(scope, named.path, named.lines).answers.slice(0, 1) : []
  if (isAllItAsks) return [...lines, ...(await describeAsked(view, named.typed, search.now)).answers]
  const within = filter?.path === undefined ? { ...filter, path: named.path } : filter
  return [...lines, ...searchAnswers([scope], { ...search, filter: within })]
}

async function commitsOn(
  view: View,
  named: Named,
  span: Span | undefined,
  count: number,
): Promise<Passage[]> {
  if (span) return (await historyOf(view, span, count)).commits
  if (!('path' in named)) return []
  const all = latestCommits(view.scope, [named.path, ...namesOf(view.scope, named.path, 'earlier')], count)
  const here = all.filter(({ otherBranch }) => typeof otherBranch !== 'string')
  return here.length > 0 ? here : all
}

function findNamed(view: View, question: string): Named | undefined {
  const { scope } = view
  const tokens = [...question.matchAll(/[^\s`'"(),;?!]+/g)]
    .map(({ 0: token, index }) => ({
      typed: token.replace(/[.:]+$/, ''),
      isQuoted: question[index - 1] === '`',
    }))
    .filter(
      ({ typed, isQuoted }) =>
        isQuoted || isShaPrefix(typed) || /[./]\w|\w\/$|[a-z][A-Z]|\w(?:_|::)\w/.test(typed),
    )
    .slice(0, MOST_NAMES)
  for (const { typed } of tokens) {
    const rest = question.replace(typed, ' ')
    const commit = isShaPrefix(typed) ? commitBySha(scope, typed) : undefined
    if (commit) return { typed, rest, commit }
    const { name, lines } = splitLines(typed)
    const path = /[./]/.test(name) ? pathNamed(view, name) : undefined
    if (path !== undefined) return { typed, rest, path, lines }
  }
  if (!ASKS_FOR_HISTORY.test(question)) return undefined
  for (const { typed } of tokens) {
    const [symbol] = findDefinitions(scope, typed)
    if (symbol) return { typed, rest: question.replace(typed, ' '), symbol }
  }
  return undefined
}

/** A file may be named by the end of its path, if only tests and examples end so too. One that is gone still has commits. */
function pathNamed({ scope, pathsMeant }: View, name: string): string | undefined {
  const meant = pathsMeant(name).filter((path) => path !== '.')
  const exact = meant.find((path) => seesPath(scope, path))
  if (exact !== undefined) return exact
  const all = filesEndingIn(scope, name)
  const endings =
    all.length > 1 ? all.filter((path) => !isTest(path) && !/(?:^|\/)examples?\//.test(path)) : all
  return endings.length === 1 ? endings[0] : meant.find((path) => recentChanges(scope, 1, [path]).length > 0)
}
