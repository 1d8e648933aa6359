import * as z from 'zod/mini'

import { LIMITS } from '../../limits'
import { SOURCE_KINDS } from '../../reply'
import type { Passage } from '../../store/memory/passage'
import { archiveEntriesOf, detailsOf, lastAffirmed, pathsUnder } from '../../store/memory/read-facts'
import type { Scope } from '../../store/memory/scope'
import { FACT_KINDS } from '../kinds'
import { toFact } from '../record'

const textUpTo = (length: number): z.ZodMiniString =>
  z.string().check(z.trim(), z.minLength(1), z.maxLength(length))
const name = textUpTo(LIMITS.nameCharacters)
const time = z.string().check(
  z.regex(/^\d{4}-\d\d-\d\d/),
  z.refine((typed) => Date.parse(typed) >= 0),
)
const count = z.int().check(z.positive())

const fingerprint = z.object({
  path: name,
  blob: z.string(),
  hash: name,
  span: z.optional(z.object({ lines: count, characters: count, copies: count })),
  symbol: z.optional(name),
  lookAlikes: z.optional(count),
})

/** Only `text` is needed. */
export const factLine = z.extend(
  z.partial(
    z.object({
      id: name,
      kind: z.enum(FACT_KINDS),
      about: name,
      key: name,
      paths: z.array(name),
      evidence: z.array(
        z.object({
          kind: z.enum([...SOURCE_KINDS, 'url']),
          ref: textUpTo(LIMITS.urlCharacters),
          fingerprint: z.optional(fingerprint),
        }),
      ),
      author: name,
      at: time,
      affirmedAt: time,
      status: z.enum(['current', 'superseded', 'retracted']),
      supersededBy: name,
      retiredAt: time,
      retiredBy: name,
      reason: name,
      approved: z.boolean(),
      personal: z.boolean(),
      conflictsWith: z.array(name),
    }),
  ),
  { text: textUpTo(LIMITS.factCharacters) },
)

/** One fact in a file. Its ids mean something only within that file. */
export type FactLine = z.infer<typeof factLine>

/** Returns a fact as one line of JSON. Times keep their milliseconds, since they say which fact is newer. */
export function toJsonLine(scope: Scope, passage: Passage): string {
  const fact = toFact(scope, passage)
  const { personal } = fact
  const { id, text, kind, about, key, author, status, supersededBy, approved, conflictsWith } = fact
  const exact = (at: number): string => new Date(at).toISOString()
  const affirmed = lastAffirmed(scope, passage)
  const retired = archiveEntriesOf(scope, passage).find(({ restoredAt }) => restoredAt === null)
  const line: FactLine = {
    id,
    text,
    kind,
    about,
    key,
    paths: pathsUnder(scope, passage),
    evidence: detailsOf(scope, passage).evidence.filter(({ ref }) =>
      fact.evidence.some((shown) => shown.ref === ref),
    ),
    author,
    at: exact(passage.at),
    ...(affirmed > passage.at && { affirmedAt: exact(affirmed) }),
    status,
    supersededBy,
    ...(retired && {
      retiredAt: exact(retired.at),
      retiredBy: retired.author,
      reason: retired.reason?.trim() || undefined,
    }),
    approved,
    ...(personal && { personal }),
    ...(conflictsWith.length > 0 && { conflictsWith }),
  }
  return JSON.stringify(line)
}
