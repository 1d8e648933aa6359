import { z } from 'zod'
import { LIMITS } from '../limits'
import { type Answer, type AnswerSource, SOURCE_KINDS } from '../reply'

/** A field that is added to the type must be listed here too, or it would be dropped unnoticed. */
type ShapeOf<Fields> = Record<keyof Fields, z.ZodType>

const name = z.string().max(LIMITS.nameCharacters)

const Source = z.object({
  kind: z.enum(SOURCE_KINDS),
  ref: z.string(),
  label: z.string(),
  at: z.string(),
  author: z.string().optional(),
  host: z.string().optional(),
  repo: name.optional(),
} satisfies ShapeOf<Omit<AnswerSource, 'owner' | 'branch' | 'squashedInto'>>)

/** Answers carry answers one level deep. The bound keeps a hostile reply from overflowing the stack. */
function answerShape(depth: number): z.ZodType<Answer> {
  const carried = depth > 0 ? answerShape(depth - 1) : z.never()
  return z.object({
    id: z.string(),
    text: z.string(),
    paths: z.array(z.string()),
    source: Source,
    evidence: z.array(z.object({ kind: z.enum([...SOURCE_KINDS, 'url']), ref: z.string() })).optional(),
    stale: z.literal(true).optional(),
    staleReason: z.string().optional(),
    conflictsWith: z.array(z.string()).optional(),
    disputedBy: z.array(z.string()).optional(),
    bearing: z.enum(['reply', 'change', 'earlier']).optional().catch(undefined),
    linked: carried.optional(),
    before: z.array(carried).optional(),
    after: z.array(carried).optional(),
  } satisfies ShapeOf<Omit<Answer, 'heldBy' | 'unreviewed'>>)
}

/**
 * What is kept of an owner's reply. A newer owner may add fields, so any other is dropped and not refused:
 * it would reach a model with nothing to say whose words it holds.
 */
export const OwnerReply = z.object({
  status: z.enum(['answered', 'nothing', 'not_shared']),
  answers: z.array(answerShape(2)),
  weak: z.literal(true).optional(),
  next: z.string().optional(),
  unanswered: z.array(name).max(1000).optional(),
  files: z.array(z.object({ path: z.string(), reason: z.string() })).optional(),
  thing: z
    .object({
      kind: z.enum(['file', 'folder', 'symbol', 'topic']),
      name: z.string(),
      path: z.string().optional(),
    })
    .optional(),
  outline: z
    .array(
      z.object({
        name: z.string(),
        kind: z.string(),
        container: z.string().optional(),
        line: z.number(),
        endLine: z.number().optional(),
      }),
    )
    .optional(),
  contents: z.array(z.string()).optional(),
  imports: z.array(z.string()).optional(),
  importers: z.array(z.string()).optional(),
  truncated: z.literal(true).optional(),
  holders: z.tuple([]).optional(),
  editing: z.tuple([]).optional(),
})
