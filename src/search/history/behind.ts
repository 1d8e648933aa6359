import type { View } from '../../access/view'
import { marksOf } from '../../facts/marks'
import type { Answer, Evidence } from '../../reply'
import type { Passage } from '../../store/memory/passage'
import { allFacts } from '../../store/memory/read-facts'
import { splitLines } from '../../text/line-range'
import { searchAnswers } from '../search'
import { citeCommits } from './commits'
import type { Span } from './lines'
import { historyOf, spanOf } from './lines'

const MOST = { commits: 5, turns: 2 }
const NOT_EXACT = 'git could not be asked about these lines, so the commits are those of their file.'

/** Returns what is behind some lines: the facts that cite them, their commits, and the turns that worked on them. */
export async function describeBehind(
  view: View,
  span: Span,
  now: number,
): Promise<{ facts: Passage[]; answers: Answer[]; message?: string }> {
  const { scope } = view
  const { path, symbol } = span
  const whole = symbol && spanOf(symbol)
  // A line or two has a short history, which its definition's fills up.
  const spans = whole && (whole.from !== span.from || whole.to !== span.to) ? [span, whole] : [span]
  const histories = await Promise.all(spans.map((each) => historyOf(view, each, MOST.commits)))
  const commits = [
    ...new Map(histories.flatMap((each) => each.commits).map((commit) => [commit.ref, commit])).values(),
  ].slice(0, MOST.commits)
  const cited = citeCommits(scope, commits)
  const name = symbol?.name
  const turns = name
    ? searchAnswers([scope], { question: name, limit: MOST.turns, now, filter: { kinds: ['session'], path } })
    : []
  const isNew = ({ id, text }: Answer): boolean =>
    text.includes(name ?? '') && !cited.some(({ linked }) => linked?.id === id)
  return {
    facts: allFacts(scope, { path }).filter((fact) =>
      marksOf(scope, fact).evidence?.some((piece) => cites(piece, span, commits)),
    ),
    answers: [...cited, ...turns.filter(isNew)],
    ...(commits.length > 0 && histories.some(({ isExact }) => !isExact) && { message: NOT_EXACT }),
  }
}

function cites({ kind, ref }: Evidence, { path, from, to }: Span, commits: readonly Passage[]): boolean {
  if (kind === 'commit') return commits.some((commit) => commit.ref.startsWith(ref))
  const { name, lines } = splitLines(ref)
  return name === path && lines !== undefined && lines.from <= to && from <= (lines.to ?? lines.from)
}
