import type { Answer } from '../../reply'
import { recentChanges } from '../../store/memory/code-map'
import type { Filter } from '../../store/memory/gate'
import type { Passage } from '../../store/memory/passage'
import { passagesBySeq } from '../../store/memory/read-passages'
import type { Scope } from '../../store/memory/scope'
import { toAnswer } from '../answer'
import { findLinked } from '../link'
import { findReverts } from '../reverts'
import { bestWindow } from '../window'

const MOST_COMMITS = 5
const COMMITS_LOOKED_AT = 4
/** The subject that git or a forge gives a merge. It says nothing of the change, whose own commit is listed. */
const STOCK_MERGE =
  /^Merge (?:(?:remote(?:-tracking)? )?branch(?:es)?|tags?|commits?) '|^Merge pull request #\d/

/** Returns the newest visible commits that touched one of these paths. */
export function latestCommits(
  scope: Scope,
  paths: readonly string[],
  count: number = MOST_COMMITS,
): Passage[] {
  const recent = recentChanges(
    scope,
    count * COMMITS_LOOKED_AT,
    paths.includes('.') ? undefined : paths,
  ).flatMap(({ seq }) => passagesBySeq(scope, [seq]))
  const changes = recent.filter((commit) => !isStockMerge(commit))
  return (changes.length > 0 ? changes : recent).slice(0, count)
}

export function isStockMerge({ text }: Passage): boolean {
  return STOCK_MERGE.test(text)
}

/** Returns commits as answers, each with the turn that says why it was made, and with its revert. */
export function citeCommits(scope: Scope, commits: readonly Passage[], filter?: Filter): Answer[] {
  const reverts = findReverts(scope, commits, filter?.asOf)
  const cite = (passage: Passage): Answer => toAnswer(scope, passage, bestWindow(passage.text, new Map()))
  return commits.map((commit) => {
    const linked = findLinked(scope, commit, filter)
    const after = (reverts.get(commit.seq) ?? []).map(
      (revert): Answer => ({ ...cite(revert), bearing: 'change' }),
    )
    return { ...cite(commit), ...(linked && { linked: cite(linked) }), ...(after.length > 0 && { after }) }
  })
}
