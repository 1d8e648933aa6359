import * as z from 'zod/mini'
import { parseJson } from '../text/parse-json'

type Optional<Value> = z.ZodMiniOptional<z.ZodMiniType<Value>>

const LIST = { type: 'array', items: { type: 'string' } }

export function text(description: string): z.ZodMiniString {
  return z.string().register(z.globalRegistry, { description })
}

export function optionalText(description: string): z.ZodMiniOptional<z.ZodMiniString> {
  return z.optional(text(description))
}

export function optionalNumber(description?: string): Optional<number> {
  return orFromString(z.number(), parseJson, { type: 'number', ...(description && { description }) })
}

export function optionalFlag(description: string): Optional<boolean> {
  // Clients written in Python spell it "True".
  return orFromString(z.boolean(), (given) => parseJson(given.toLowerCase()), {
    type: 'boolean',
    description,
  })
}

/** A list, or one item alone. */
export function optionalTexts(description: string): Optional<string[]> {
  return orFromString(z.array(z.string()), (given) => parseList(given) ?? [given], { ...LIST, description })
}

/** The same, except for what may be several paths run together: as one path, it would name nothing. */
export function optionalPaths(description: string): Optional<string[]> {
  const parse = (given: string): unknown => parseList(given) ?? (/[,\n]/.test(given) ? given : [given])
  return orFromString(z.array(z.string()), parse, { ...LIST, description })
}

export const ALSO: Optional<string[]> = optionalTexts(
  'Send 2 to 4 other wordings: synonyms, likely identifiers, how a commit would put it',
)

/** The arguments that say who a read is for and where it goes. */
export const ROUTE = {
  on_behalf_of: optionalText('"me": ask all joined teammates. An address: only what it was granted'),
  from: optionalText('A joined teammate or team: ask only them'),
  override: optionalText("Your reason to go past another agent's claim"),
}

/** Some clients turn every value into a string. It is listed as its one true type, since some hosts reject unions. */
function orFromString<Value>(
  schema: z.ZodMiniType<Value>,
  parse: (given: string) => unknown,
  listing: z.core.GlobalMeta,
): Optional<Value> {
  const restore = z.transform((given) => (typeof given === 'string' ? parse(given) : given))
  const lenient = z.pipe(restore, schema)
  z.globalRegistry.add(lenient, listing)
  return z.optional(lenient)
}

/** Reads a list of strings as JSON or Python writes it. `[id].tsx` and `[1]` are names. */
function parseList(given: string): string[] | undefined {
  const json = /^\s*\[\s*'/.test(given) ? given.replaceAll("'", '"') : given
  return z.array(z.string()).safeParse(parseJson(json)).data
}
