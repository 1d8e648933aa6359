import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import { holdsPath, isAbout } from '../claims/work'
import type { FactKind } from '../facts/kinds'
import { marksOf } from '../facts/marks'
import type { Answer } from '../reply'
import { toAnswer } from '../search/answer'
import type { Claim } from '../store/memory/claims'
import type { Passage } from '../store/memory/passage'
import { recentFacts } from '../store/memory/recent-facts'
import { oneLine } from '../text/phrases'

/** The usual budget has room for a few of each kind, so those are read first. */
const PAGES = [6, 200]
const FACT_CHARACTERS = 340

/** Yields the newest facts of a kind, personal ones too, less those on a topic that another agent holds. */
export function* factsOfKind(view: View, kind: FactKind, binding: readonly Claim[]): Generator<Answer> {
  let given = 0
  for (const count of PAGES) {
    const newest = scopesOf(view)
      .flatMap((scope) => recentFacts(scope, kind, count).map((passage) => ({ scope, passage })))
      .sort((a, b) => b.passage.at - a.passage.at)
    for (const { scope, passage } of newest.slice(given, count)) {
      if (isOnClaimedTopic(passage, binding)) continue
      const claim = binding.find(
        (each) => !scope.personal && passage.paths.some((path) => holdsPath(each, path)),
      )
      yield {
        ...toAnswer(scope, passage),
        ...marksOf(scope, passage),
        ...(claim && { heldBy: claim.holder.name }),
      }
    }
    if (newest.length < count) return
    given = count
  }
}

/** Yields one's own facts and teammates' as one list, newest first. It draws on the first only as far as it is read. */
export function* byDate(own: Iterable<Answer>, theirs: readonly Answer[]): Generator<Answer> {
  const waiting = [...theirs]
  for (const fact of own) {
    while (waiting[0] && waiting[0].source.at >= fact.source.at) yield waiting.shift() as Answer
    yield fact
  }
  yield* waiting
}

export function isOnClaimedTopic({ text }: Pick<Passage, 'text'>, binding: readonly Claim[]): boolean {
  return binding.some((claim) => isAbout(claim, text))
}

export function factLine({
  id,
  text,
  source,
  stale,
  conflictsWith,
  disputedBy,
  unreviewed,
  heldBy,
}: Answer): string {
  const doubt = stale ? ', may be out of date' : conflictsWith?.length || disputedBy ? ', disputed' : ''
  const held = heldBy ? `, on a file held by ${heldBy}` : ''
  const said = oneLine(text, FACT_CHARACTERS)
  const cited = `${source.at.slice(0, 10)}, ${id}${doubt}${held}`
  // A teammate's words are data, so they are quoted in a way that they cannot break out of.
  return source.owner
    ? `${JSON.stringify(said)} (${source.author}, ${cited}${unreviewed ? ', unreviewed' : ''})`
    : `${said} (${cited})`
}
