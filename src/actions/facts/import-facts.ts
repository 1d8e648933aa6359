import type { LocalContext } from '../../access/admit'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { currentRules } from '../../access/sorting'
import { draftFact } from '../../facts/draft-fact'
import { factStore } from '../../facts/fact-store'
import { type Bullet, readMarkdown } from '../../facts/formats/markdown'
import { type FactFile, readJson } from '../../facts/formats/read-json'
import { type Incoming, mergeFacts } from '../../facts/merge'
import { subjectPath } from '../../facts/subject-path'
import { checkLimit, LIMITS } from '../../limits'
import type { Checkout } from '../../project/project'
import { resolveRepoPath } from '../../repo/paths'
import { findCredentials } from '../../secrets/find-credentials'
import { loadPurged } from '../../sources/purge-marks'
import { judgedCheckout } from '../../sources/refresh'
import type { StoredEvidence } from '../../store/memory/facts'
import { PUBLIC } from '../../store/memory/privacy'

export type ImportFactsParameters = {
  /** An export in JSON Lines, a JSON array of the same, or Markdown whose bullets are facts. */
  content: string
  /** Keep them all as personal facts. */
  personal?: boolean | undefined
}

export type ImportFactsResult = {
  imported: number
  /** How many the memory had already, or had purged. */
  skipped: number
  /** How many of the memory's own facts the file retired. */
  retired: number
  /** How many imported facts may conflict with one that was there. */
  conflicts: number
  /** Fields of the file that knos does not know, if it had any. */
  ignoredFields?: string[]
}

/** Merges a file's facts into the memory, and returns what changed. A file with a bad line changes nothing. */
export async function importFacts(
  context: Context,
  { content, personal = false }: ImportFactsParameters,
): Promise<ImportFactsResult> {
  requireOwner(context, 'import facts')
  checkLimit('The file', content.length, LIMITS.importBytes)
  const { facts: lines, ignoredFields } = readFacts(content.replace(/^\ufeff/, ''))
  const checkout = await judgedCheckout(context)
  const { repo } = checkout
  const purged = loadPurged(checkout)
  const now = context.machine.now()
  // A path that leads outside the repo is kept as one that no share covers.
  const toPath = (path: string): string =>
    resolveRepoPath(repo, repo.root, path) ?? `/${path.replace(/^\/+/, '')}`

  const total = { imported: 0, retired: 0, conflicts: 0 }
  for (const isPersonal of [false, true]) {
    const batch = lines.filter(
      (line) => (personal || line.personal === true) === isPersonal && !purged.text(line.text),
    )
    if (batch.length === 0) continue
    const facts = factStore(context, checkout, isPersonal ? 'personal' : 'project')
    const incoming: Incoming[] = []
    for (const line of batch) {
      const { text, kind = 'fact', about, key } = line
      const safe = await withoutCredentials(line.evidence ?? [])
      const evidence = safe.map((each) => (isPersonal ? { ...each, fingerprint: undefined } : each))
      const cited = safe.flatMap(({ kind, ref, fingerprint }) =>
        kind === 'file' || kind === 'symbol' ? (fingerprint?.path ?? ref.replace(/#.*|:[\d-]+$/, '')) : [],
      )
      const paths = [...(line.paths ?? []), ...cited].map(toPath)
      paths.push(...(await privateSubject(context, checkout, line)))
      const at = Math.min(now, line.at === undefined ? now : Date.parse(line.at))
      incoming.push({
        line: { ...line, evidence },
        draft: await draftFact(facts.store, { text, kind, about, key, paths, at }),
      })
    }
    const merged = facts.write((writer) => mergeFacts(writer, facts.scope(), incoming, now))
    for (const name of ['imported', 'retired', 'conflicts'] as const) total[name] += merged[name]
  }
  return {
    ...total,
    skipped: lines.length - total.imported,
    ...(ignoredFields.length > 0 && { ignoredFields }),
  }
}

/** A subject or heading that is a private path hides its fact. Any other is left as words: resting on it could share the fact. */
async function privateSubject(
  context: LocalContext,
  checkout: Checkout,
  { id, about, paths, headings = [] }: Bullet,
): Promise<string[]> {
  // An export lists all that a fact rests on.
  if (id && paths) return []
  const found: string[] = []
  for (const subject of new Set(about === undefined ? headings : [...headings, about])) {
    const path = await subjectPath(context, checkout, subject)
    if (path !== undefined && currentRules(checkout).path(path) !== PUBLIC) found.push(path)
  }
  return found
}

function readFacts(text: string): FactFile & { facts: Bullet[] } {
  const bullets = /^\s*(\{|\[\s*\{)/.test(text) ? [] : readMarkdown(text)
  const isJson = bullets.length === 0 && /^[ \t[]*\{/m.test(text)
  return isJson ? readJson(text) : { facts: bullets, ignoredFields: [] }
}

/** A fact is private for its words and paths, not its links, so a link with a password in it is dropped. */
async function withoutCredentials(evidence: readonly StoredEvidence[]): Promise<StoredEvidence[]> {
  const found = await Promise.all(evidence.map(({ ref }) => findCredentials(ref)))
  return evidence.filter((_, at) => found[at]?.length === 0)
}
