import type { Passage } from '../store/memory/passage'
import { passagesWithBoth } from '../store/memory/postings'
import { passagesBySeq } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'

/** The stemmer may take the end off a short sha, but leaves this much. */
const SHA_START = 6
const SUBJECT_WORDS = 4

/** Returns the later visible commits that undo each of these, by its `seq`. */
export function findReverts(
  scope: Scope,
  commits: readonly Passage[],
  asOf?: number,
): Map<number, Passage[]> {
  if (commits.length === 0) return new Map()
  const named = commits.flatMap((commit) => [
    { prefix: commit.ref.slice(0, SHA_START) },
    { terms: stemsOf(subjectOf(commit)).slice(0, SUBJECT_WORDS) },
  ])
  const seqs = passagesWithBoth(scope, 'revert', named)
  const reverts = seqs.length > 0 ? passagesBySeq(scope, seqs, { kinds: ['commit'], asOf }) : []
  return new Map(commits.map((commit) => [commit.seq, reverts.filter((other) => undoes(other, commit))]))
}

/** git names the commit by its sha. A squashed revert keeps only its subject. */
function undoes(revert: Passage, commit: Passage): boolean {
  if (revert.ref === commit.ref || revert.at < commit.at) return false
  const shas = [...revert.text.matchAll(/\brevert\w*\b[^.\n]{0,40}?\s([\da-f]{7,64})\b/gi)].map(
    ([, sha = '']) => sha,
  )
  return shas.length > 0
    ? shas.some((sha) => commit.ref.startsWith(sha))
    : subjectOf(revert).startsWith(`Revert "${subjectOf(commit)}"`)
}

function subjectOf({ text }: Passage): string {
  return text.split('\n', 1).join()
}
