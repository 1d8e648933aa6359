import * as z from 'zod/mini'
import type { Context } from '../access/context'
import { KnosError } from '../errors'

/** An action with its input, ready to run. */
export type Run<Result = unknown> = (context: Context, onStep: (step: string) => void) => Promise<Result>

/** One action as the page may call it. */
export type Operation<Input = never, Result = unknown> = {
  /** Throws if the input has the wrong shape. */
  prepare(input: Input): Run<Result>
}

/** One line of a response: any number of steps and notices, then the result or the error. */
export type Line<Result = unknown> =
  | { step: string }
  | { notice: string }
  | { result: Result }
  | { error: { code: string; message: string; hint?: string } }

/** Returns an operation that checks only the shape of its input. The rules are the action's. */
export function operation<Shape extends z.core.$ZodShape, Result>(
  shape: Shape,
  action: (
    context: Context,
    input: z.output<z.ZodMiniObject<Shape>>,
    onStep: (step: string) => void,
  ) => Promise<Result>,
): Operation<z.input<z.ZodMiniObject<Shape>>, Result> {
  const schema: z.ZodMiniObject<Shape> = z.strictObject(shape)
  return {
    prepare(input): Run<Result> {
      const { data, error } = schema.safeParse(input)
      if (!error) return (context, onStep) => action(context, data, onStep)
      const field = error.issues[0]?.path.join('.') || 'body'
      throw new KnosError('bad_request', `The request's ${field} is not what this operation takes.`, {
        hint: 'Reload the page.',
      })
    },
  }
}
