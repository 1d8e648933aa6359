import { z } from 'zod'
import { type Answer, SOURCE_KINDS } from '../reply'

/** Answers carry answers one level deep. The bound keeps a hostile reply from overflowing the stack. */
function answerShape(depth: number): z.ZodType<Answer> {
  const carried = depth > 0 ? answerShape(depth - 1) : z.never()
  return z.looseObject({
    id: z.string(),
    text: z.string(),
    paths: z.array(z.string()),
    source: z.looseObject({ kind: z.enum(SOURCE_KINDS), ref: z.string(), label: z.string(), at: z.string() }),
    evidence: z.array(z.object({ kind: z.enum([...SOURCE_KINDS, 'url']), ref: z.string() })).optional(),
    staleReason: z.string().optional(),
    conflictsWith: z.array(z.string()).optional(),
    bearing: z.enum(['reply', 'change']).optional().catch(undefined),
    heldBy: z.never().optional(),
    linked: carried.optional(),
    before: z.array(carried).optional(),
    after: z.array(carried).optional(),
  })
}

/** Loose, because a newer owner may add fields. */
export const OwnerReply = z.looseObject({
  status: z.enum(['answered', 'nothing', 'not_shared']),
  answers: z.array(answerShape(2)),
  next: z.string().optional(),
  files: z.array(z.looseObject({ path: z.string(), reason: z.string() })).optional(),
  outline: z.array(z.looseObject({ name: z.string(), kind: z.string(), line: z.number() })).optional(),
  contents: z.array(z.string()).optional(),
  imports: z.array(z.string()).optional(),
  importers: z.array(z.string()).optional(),
  overrides: z.never().optional(),
  holders: z.tuple([]).optional(),
  editing: z.tuple([]).optional(),
})
