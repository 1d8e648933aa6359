import { errorCode } from '../errors'
import type { Move } from '../reply'
import type { Repo } from '../repo/find-repo'
import { git } from '../repo/git'
import { blobOf } from '../store/memory/code-map'
import type { Fingerprint, StoredEvidence } from '../store/memory/facts'
import type { Passage } from '../store/memory/passage'
import { namesOf } from '../store/memory/renames'
import type { Scope } from '../store/memory/scope'
import { splitLines } from '../text/line-range'
import { findDefinitions } from './definitions'
import { citeFile, citeSymbol } from './evidence'
import { copiesOf, fateOf, type Line, linesOf, type Range, toLines } from './fingerprint'
import { lapsedEvidence } from './staleness'
import { traceLines } from './trace-lines'

/** A piece of a fact's evidence, and what stands for it in the code as it is now. */
export type Followed = { was: StoredEvidence; now: StoredEvidence | undefined; move: Move | undefined }

/** Returns each piece of a fact's evidence as it would be cited today. */
export function followEvidence(
  repo: Repo,
  scope: Scope,
  fact: Passage,
  evidence: readonly StoredEvidence[],
): Promise<Followed[]> {
  const lapsed = lapsedEvidence(scope, fact).map(({ ref }) => ref)
  const follow = async (was: StoredEvidence): Promise<StoredEvidence | undefined> => {
    if (was.fingerprint) return followCode(repo, scope, was, was.fingerprint)
    return lapsed.includes(was.ref) ? undefined : was
  }
  return Promise.all(
    evidence.map(async (was) => {
      const now = await follow(was)
      return { was, now, move: moveOf(was, now) }
    }),
  )
}

function moveOf(was: StoredEvidence, now: StoredEvidence | undefined): Move | undefined {
  const from = { kind: was.kind, ref: was.ref }
  if (!now) return { from, fate: 'gone' }
  const fate = was.fingerprint?.span && !now.fingerprint?.span ? 'lost' : 'moved'
  return now.ref === was.ref ? undefined : { from, fate, to: { kind: now.kind, ref: now.ref } }
}

async function followCode(
  repo: Repo,
  scope: Scope,
  was: StoredEvidence,
  fingerprint: Fingerprint,
): Promise<StoredEvidence | undefined> {
  const { path: cited, blob, span, symbol } = fingerprint
  if (blobOf(scope, cited) === blob) return was
  // Code that is the same somewhere else is still watched there.
  const unmoved = fateOf(scope, was) === 'same' ? was : undefined
  const path = [cited, ...namesOf(scope, cited, 'later')].find((name) => blobOf(scope, name) !== undefined)
  if (path === undefined) return unmoved
  if (symbol !== undefined) {
    const [definition] = findDefinitions(scope, path + was.ref.slice(cited.length)).sort(
      (a, b) => Number(Boolean(a.container)) - Number(Boolean(b.container)),
    )
    return definition ? citeSymbol(scope, definition).evidence : unmoved
  }
  const range = span && (await findLines(repo, linesOf(scope, path), was.ref, fingerprint))
  return range || !unmoved || !span ? citeFile(scope, path, range)?.evidence : unmoved
}

async function findLines(
  repo: Repo,
  now: readonly Line[],
  ref: string,
  { blob, hash, span }: Fingerprint,
): Promise<Range | undefined> {
  const [copy, another] = span ? copiesOf(now, hash, span) : []
  if (copy && !another && span?.copies === 1) return copy

  const before = toLines(await versionOf(repo, blob))
  const { from = 0, to = from } = splitLines(ref).lines ?? {}
  const first = before.findIndex(({ number }) => number >= from)
  const last = before.findLastIndex(({ number }) => number <= to)
  const texts = (lines: readonly Line[]): string[] => lines.map(({ text }) => text)
  const run = first >= 0 && first <= last && traceLines(texts(before), texts(now), { first, last })
  return run ? { from: now[run.first]?.number ?? 1, to: now[run.last]?.number ?? 1 } : undefined
}

/** Only git has an earlier version's text, and only if that was ever staged. */
async function versionOf(repo: Repo, blob: string): Promise<string> {
  // An import or a teammate may have written the fingerprint.
  if (!/^[\da-f]{40,64}$/.test(blob)) return ''
  return git(repo, ['cat-file', 'blob', blob]).catch((error: unknown) => {
    if (errorCode(error) !== 'git_failed') throw error
    return ''
  })
}
