import type { Admitted } from '../../access/admit'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { KnosError } from '../../errors'
import { factStore } from '../../facts/fact-store'
import { toJsonLine } from '../../facts/formats/json-lines'
import { writeMarkdown } from '../../facts/formats/markdown'
import { toFact } from '../../facts/record'
import { reviewFacts } from '../../facts/review'
import { allFacts } from '../../store/memory/read-facts'

export type ExportFactsParameters = {
  /** `jsonl`, which keeps everything and is the default, or `markdown`, which has the current facts. */
  format?: string | undefined
  /** Include private facts. An export tends to get committed or sent, so they are left out otherwise. */
  private?: boolean | undefined
  /** Export the personal facts instead of the repo's. */
  personal?: boolean | undefined
  /** A team, or `<team>/<repo>`: the facts that its hub has, and not this machine's. */
  from?: string | undefined
}

export type ExportFactsResult = {
  format: 'jsonl' | 'markdown'
  count: number
  privateLeftOut: number
  content: string
}

/** Returns the facts as the text of a file. */
export async function exportFacts(
  context: Context,
  parameters: ExportFactsParameters = {},
): Promise<ExportFactsResult> {
  requireOwner(context, 'export facts')
  const { personal = false } = parameters
  const format = toFormat(parameters.format ?? 'jsonl')
  if (parameters.from !== undefined)
    return exportTeamFacts(context, format, { ...parameters, from: parameters.from })
  const review = await reviewFacts(context)
  const whole = personal ? review.personal : review.scope
  if (!whole) return { format, count: 0, privateLeftOut: 0, content: '' }
  const open = factStore(context, review.checkout, personal ? 'personal' : 'project').scope('agent')
  const scope = parameters.private ? whole : open
  const filter = { archived: format === 'jsonl' }
  const passages = allFacts(scope, filter)
  const content =
    format === 'jsonl'
      ? passages.map((passage) => `${toJsonLine(scope, passage)}\n`).join('')
      : writeMarkdown(passages.map((passage) => toFact(scope, passage)))
  const exported = new Set(passages.map(({ id }) => id))
  const privateLeftOut = allFacts(whole, filter).filter(({ id }) => !exported.has(id)).length
  return { format, count: passages.length, privateLeftOut, content }
}

async function exportTeamFacts(
  context: Admitted<'owner'>,
  format: ExportFactsResult['format'],
  parameters: ExportFactsParameters & { from: string },
): Promise<ExportFactsResult> {
  const { reviewTeamFacts, toTeamLine } = await import('../../team/review-team-facts')
  const all = await reviewTeamFacts(context, parameters)
  const facts = all.filter(({ isPrivate }) => parameters.private || !isPrivate)
  const content =
    format === 'jsonl'
      ? facts.map((each) => `${JSON.stringify(toTeamLine(each))}\n`).join('')
      : writeMarkdown(facts.map(({ fact }) => fact))
  return { format, count: facts.length, privateLeftOut: all.length - facts.length, content }
}

function toFormat(typed: string): 'jsonl' | 'markdown' {
  if (/^(jsonl?|ndjson)$/i.test(typed)) return 'jsonl'
  if (/^(md|markdown)$/i.test(typed)) return 'markdown'
  throw new KnosError('bad_option', `"${typed.slice(0, 60)}" is not a format.`, {
    hint: 'Use jsonl or markdown.',
  })
}
