import * as z from 'zod/mini'
import { KnosError } from '../errors'

type Arguments = Record<string, unknown>
type Shape = z.core.$ZodLooseShape

/** Hosts ask the model for these on every tool, and pass them on: Gemini CLI the first, and Cline the second. */
const ADDED_BY_HOSTS = ['wait_for_previous', 'task_progress']

/** Returns a tool's arguments as it takes them. Throws for one that is wrong or unknown. */
export function checkArguments<Own extends Shape>(
  tool: string,
  schema: z.ZodMiniObject<Own>,
  sent: Arguments,
): z.infer<z.ZodMiniObject<Own>> {
  const { shape } = schema
  const given = Object.fromEntries(
    Object.entries(sent).filter(([name]) => !ADDED_BY_HOSTS.includes(name) && !isFiller(shape, sent, name)),
  )
  // Strict, because a misspelt on_behalf_of that was ignored would answer with too much.
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(shape, name))
  const { data, error } = schema.safeParse(given)
  if (data && unknown === undefined) return data
  const problem = unknown === undefined ? describe(error?.issues[0]) : `there is no argument \`${unknown}\``
  throw new KnosError('bad_arguments', `In ${tool}, ${problem}.`, {
    hint: `It takes: ${Object.keys(shape).join(', ')}.`,
  })
}

/**
 * Some models fill every optional argument, with "" where they have nothing to say. An empty on_behalf_of may
 * instead be an address that a script lost, so it is filler only where all the other optional texts were sent
 * and one is empty too. Otherwise it stays, and fails, rather than show too much.
 */
function isFiller(shape: Shape, sent: Arguments, name: string): boolean {
  if (sent[name] !== '' || !(shape[name] instanceof z.ZodMiniOptional)) return false
  if (name !== 'on_behalf_of') return true
  const others = Object.keys(shape).filter((other) => other !== name && isOptionalText(shape[other]))
  return others.every((other) => other in sent) && others.some((other) => sent[other] === '')
}

function isOptionalText(schema: unknown): boolean {
  return schema instanceof z.ZodMiniOptional && schema.def.innerType instanceof z.ZodMiniString
}

function describe(issue: z.core.$ZodIssue | undefined): string {
  const wanted =
    issue && 'expected' in issue
      ? `must be ${issue.expected === 'array' ? 'an' : 'a'} ${issue.expected}`
      : 'is not valid'
  return `\`${issue?.path.join('.')}\` ${wanted}`
}
