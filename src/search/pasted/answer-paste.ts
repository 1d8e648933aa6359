import type { View } from '../../access/view'
import { scopesOf } from '../../access/view'
import type { Answer } from '../../reply'
import { isDocument, isTest } from '../../repo/file-roles'
import { passagesBySeq } from '../../store/memory/read-passages'
import type { Scope } from '../../store/memory/scope'
import { fold, tokensOf } from '../../text/words'
import { toAnswer } from '../answer'
import { distinct } from '../distinct'
import { familiarPart } from '../familiar'
import { fuse } from '../fuse'
import type { Search } from '../rank'
import { searchAnswers } from '../search'
import { resolveFrames } from './frames'
import type { Paste } from './read-paste'

/** How many answers are read for the words of a message in their order. */
const READ = 30
/** So many words in a row are a quotation, and no chance. */
const QUOTED = 4
const MOST_QUOTING = 2
const MOST_FRAMES = 3
const LINES_AROUND = 3
/** The lateness of what only repeats a message. */
const REPEATS = 2

/** Returns what has a pasted error's message, then the code that its frames point at, then what is only like it. */
export function answersToPaste(view: View, paste: Paste, search: Search): Answer[] {
  const found = paste.messages.map((message, at) =>
    answersToMessage(scopesOf(view), {
      ...search,
      question: message,
      also: at === 0 ? search.also : undefined,
    }),
  )
  const quoting = fuse(
    found.map(({ quoting }) => quoting),
    ({ id }) => id,
  )
  const alike = fuse(
    found.map(({ alike }) => alike),
    ({ id }) => id,
  )
  const places = resolveFrames(view.scope, paste.frames)
    .filter(({ seq }) => passesFilter(view.scope, seq, search))
    .slice(0, MOST_FRAMES)
    .map((place) => toAnswer(view.scope, place))
  const raising = quoting.filter((answer) => lateness(answer) < REPEATS).slice(0, MOST_QUOTING)
  const [innermost, ...outer] = places
  return distinct([...raising, ...(innermost ? [innermost] : []), ...quoting, ...outer, ...alike]).slice(
    0,
    search.limit,
  )
}

/** A message has values in it that no passage has, so its known words are looked for, and trusted only in their order. */
function answersToMessage(scopes: readonly Scope[], search: Search): { quoting: Answer[]; alike: Answer[] } {
  const alike = searchAnswers(scopes, { ...search, limit: READ })
  const familiar = alike.length === 0 && familiarPart(scopes, search.question)
  const read = familiar
    ? searchAnswers(scopes, { ...search, also: undefined, question: familiar, limit: READ })
    : alike
  const words = wordsIn(search.question)
  const runs = read.map((answer) => ({ answer, run: longestRun(words, wordsIn(answer.text)) }))
  const least = Math.max(Math.min(QUOTED, words.length), ...runs.map(({ run }) => run * 0.6))
  const quoting = runs.filter(({ run }) => run >= least).map(({ answer }) => atTheMessage(answer, words))
  return { quoting: quoting.sort((a, b) => lateness(a) - lateness(b)), alike }
}

/** Returns code cut to the lines around the message, and anything else as it is. */
function atTheMessage(answer: Answer, words: readonly string[]): Answer {
  if (answer.source.kind !== 'file') return answer
  const lines = answer.text.split('\n')
  const runs = lines.map((line) => longestRun(words, wordsIn(line)))
  const at = runs.indexOf(Math.max(...runs))
  const first = Math.max(0, at - LINES_AROUND)
  const ref = answer.source.ref.replace(/\d+$/, (line) => String(Number(line) + first))
  const text = lines.slice(first, at + LINES_AROUND + 1).join('\n')
  return { ...answer, text, source: { ...answer.source, ref, label: ref } }
}

/** Having met it before says most. Then comes the code that raises it, ahead of a test or document that repeats it. */
function lateness({ source: { kind }, paths: [path = ''] }: Answer): number {
  if (kind === 'fact' || kind === 'session') return 0
  return kind === 'commit' || isTest(path) || isDocument(path) ? REPEATS : 1
}

function passesFilter(scope: Scope, seq: number, { filter = {} }: Search): boolean {
  const isDated = filter.since !== undefined || filter.asOf !== undefined
  return !isDated && passagesBySeq(scope, [seq], filter).length > 0
}

function wordsIn(text: string): string[] {
  return tokensOf(text).map(fold)
}

/** Returns the length of the longest run of words that both have. */
function longestRun(some: readonly string[], others: readonly string[]): number {
  let longest = 0
  let runs: number[] = []
  for (const word of some) {
    const before = runs
    runs = others.map((other, at) => (other === word ? (before[at - 1] ?? 0) + 1 : 0))
    longest = Math.max(longest, ...runs)
  }
  return longest
}
