import * as z from 'zod/mini'
import type { Context } from '../access/context'
import { KnosError } from '../errors'

/** What a tool gives back: short text for the model, and the same as data. */
export type ToolResult = { text: string; data: object; failed?: boolean }

export type Tool = {
  name: string
  description: string
  effect: 'reads' | 'writes' | 'destroys'
  input: z.ZodMiniObject
  /** Checks the arguments and runs. */
  call(context: Context, input: Record<string, unknown>): Promise<ToolResult>
}

type ToolDefinition<Shape extends z.core.$ZodLooseShape> = Pick<Tool, 'name' | 'description' | 'effect'> & {
  input: Shape
  run(context: Context, input: z.infer<z.ZodMiniObject<Shape>>): Promise<ToolResult>
}

/** Returns a tool whose `run` gets checked arguments. */
export function defineTool<Shape extends z.core.$ZodLooseShape>({
  run,
  input: shape,
  ...tool
}: ToolDefinition<Shape>): Tool {
  const input: z.ZodMiniObject<Shape> = z.object(shape)
  const call: Tool['call'] = async (context, filled) => {
    // Some models fill every optional argument. An empty on_behalf_of stays, and fails, rather than show too much.
    const isLeftOut = (name: string, value: unknown): boolean =>
      value === '' && name !== 'on_behalf_of' && shape[name] instanceof z.ZodMiniOptional
    const given = Object.fromEntries(
      Object.entries(filled).filter(([name, value]) => !isLeftOut(name, value)),
    )
    // Strict, because a misspelt on_behalf_of that was ignored would answer with too much.
    const unknown = Object.keys(given).find((name) => !Object.hasOwn(shape, name))
    const { data, error } = input.safeParse(given)
    if (data && unknown === undefined) return run(context, data)
    const [issue] = error?.issues ?? []
    const wanted =
      issue && 'expected' in issue
        ? `must be ${issue.expected === 'array' ? 'an' : 'a'} ${issue.expected}`
        : 'is not valid'
    const problem =
      unknown === undefined ? `\`${issue?.path.join('.')}\` ${wanted}` : `there is no argument \`${unknown}\``
    throw new KnosError('bad_arguments', `In ${tool.name}, ${problem}.`, {
      hint: `It takes: ${Object.keys(shape).join(', ')}.`,
    })
  }
  return { ...tool, input, call }
}

/** Returns the schema with a description for the model. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description })
  return schema
}

export const text = (description: string): z.ZodMiniString => described(z.string(), description)
export const optionalText = (description: string): z.ZodMiniOptional<z.ZodMiniString> =>
  z.optional(text(description))
export const optionalTexts = (description: string): z.ZodMiniOptional<z.ZodMiniArray<z.ZodMiniString>> =>
  z.optional(described(z.array(z.string()), description))

/** The arguments that say who a read is for and where it goes. */
export const ROUTE = {
  on_behalf_of: optionalText("A teammate's address: only what it was granted"),
  from: optionalText('A joined teammate: ask their memory'),
  override: optionalText("Your reason to go past another agent's claim"),
}
