import type { SourceKind } from '../reply'
import { isDocument, isTest } from '../repo/file-roles'
import type { Filter } from '../store/memory/gate'
import type { Matcher } from '../store/memory/match'
import type { Scope } from '../store/memory/scope'
import { inConversation } from './conversation'
import type { Candidate, Found } from './find'
import { findCandidates, totalShare } from './find'
import type { Intent, Question } from './question'

/** What one wording of a question finds, before any passage is read. */
export type Shortlist = {
  question: Question
  found: Found
  /** Best first. */
  candidates: Candidate[]
}

const KIND_WEIGHTS: Record<Intent, Record<SourceKind, number>> = {
  why: { fact: 1.2, session: 1, commit: 1, file: 0.65, symbol: 0.4 },
  when: { fact: 1, session: 1, commit: 1, file: 0.6, symbol: 0.3 },
  where: { fact: 1, session: 0.8, commit: 0.6, file: 1, symbol: 1.2 },
  other: { fact: 1.2, session: 1, commit: 0.9, file: 1, symbol: 0.8 },
}
/** "Where" asks for the code itself, and not for what speaks of it. */
const BESIDE_THE_CODE = { where: 0.7, other: 0.8 }
const IN_PERIOD = 1.6
/** How much it matters to have many of the question's words, beyond having rare ones. */
const COVERAGE_POWER = 0.3
/** A passage with half the words of another and this little of the best score is only padding. */
const PADDING = 0.2

/** Returns the `count` passages that best fit one wording. */
export function shortlistFor(
  scopes: readonly Scope[],
  question: Question,
  filter: Filter,
  count: number,
  matcher?: Matcher,
): Shortlist {
  const found = findCandidates(scopes, question, filter, count, matcher)
  const asked = totalShare(found.known)
  const scored = inConversation(found.candidates, filter, asked)
    .map((candidate) => ({ ...candidate, score: candidate.score * fit(question, candidate, asked) }))
    .sort((a, b) => b.score - a.score || b.seq - a.seq)
  const [best] = scored
  const isPadding = ({ score, covered }: Candidate): boolean =>
    best !== undefined && covered <= best.covered / 2 && score < best.score * PADDING
  return { question, found, candidates: scored.filter((candidate) => !isPadding(candidate)).slice(0, count) }
}

/** Returns how well a passage suits the kind of question, as a factor. */
function fit(question: Question, { kind, ref, at, covered }: Candidate, asked: number): number {
  const { intent, period } = question
  const isCode = kind === 'file' || kind === 'symbol'
  const isInPeriod = period && !isCode && at >= period.from && at <= period.to
  return (
    KIND_WEIGHTS[intent][kind] *
    (isCode ? roleOf(question, ref) : 1) *
    (isInPeriod ? IN_PERIOD : 1) *
    Math.min(1, covered / asked) ** COVERAGE_POWER
  )
}

function roleOf({ intent, words }: Question, path: string): number {
  const asks = (stem: string): boolean => words.some((word) => word.stem === stem)
  if (isTest(path) && !asks('test')) return BESIDE_THE_CODE[intent === 'where' ? 'where' : 'other']
  return intent === 'where' && isDocument(path) && !asks('document') ? BESIDE_THE_CODE.where : 1
}
