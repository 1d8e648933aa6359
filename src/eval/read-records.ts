import * as z from 'zod/mini'
import { KnosError, messageOf } from '../errors'
import { isObject } from '../hosts/json'
import { checkLimit, LIMITS } from '../limits'
import { parseJson } from '../text/parse-json'
import { printableLine } from '../text/printable'

/** One kind of file: what its records are called, their fields, what each must be in words, and a good line. */
export type RecordFormat<Shape extends z.core.$ZodShape> = {
  noun: string
  fields: Shape
  wants: Record<keyof Shape, string>
  example: string
}

export type Records<Item> = { records: Item[]; ignoredFields: string[] }

export const textUpTo = (length: number): z.ZodMiniString =>
  z.string().check(z.trim(), z.minLength(1), z.maxLength(length))

/** People write a list of one as that one. */
export const listOf = <Item>(item: z.ZodMiniType<Item>, most: number): z.ZodMiniType<Item[]> =>
  z.pipe(
    z.transform((value: unknown): unknown =>
      value === undefined || value === null ? value : [value].flat(),
    ),
    z.array(item).check(z.maxLength(most)),
  )

/** Returns the records of JSON Lines or a JSON array. Throws at the first bad one, and says where it is. */
export function readRecords<Shape extends z.core.$ZodShape>(
  content: string,
  { noun, fields, wants, example }: RecordFormat<Shape>,
): Records<z.infer<z.ZodMiniObject<Shape>>> {
  checkLimit('The file', content.length, LIMITS.importBytes)
  const broken = (message: string): KnosError =>
    new KnosError('bad_file', message, { hint: `Write one ${noun} a line, such as ${example}` })
  const schema = z.object(fields)
  const ignored = new Set<string>()
  const records = entriesIn(content).map(({ place, json }) => {
    let value: unknown
    try {
      value = JSON.parse(json)
    } catch (error) {
      throw broken(`${place} is not valid JSON (${printableLine(messageOf(error), 200)}).`)
    }
    if (!isObject(value)) throw broken(`${place} is not a JSON object.`)
    const given = Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null))
    for (const name of Object.keys(given))
      if (!Object.hasOwn(fields, name)) ignored.add(printableLine(name, 60))
    const { data, error } = schema.safeParse(given)
    if (!error) return data
    const field = String(error.issues[0]?.path[0])
    throw broken(
      `${place}${field in given ? ':' : ` has no "${field}":`} "${field}" must be ${wants[field]}.`,
    )
  })
  if (records.length === 0) throw broken(`The file has no ${noun}s.`)
  return { records, ignoredFields: [...ignored] }
}

/** Returns the text of each line or item. A line that starts with `#` or `//` is a comment. */
function entriesIn(content: string): { place: string; json: string }[] {
  const text = content.replace(/^\ufeff/, '').replace(/^[ \t]*(#|\/\/).*/gm, '')
  const whole = parseJson(text)
  if (Array.isArray(whole))
    return whole.map((item, at) => ({ place: `Item ${at + 1}`, json: JSON.stringify(item) }))
  const isOneValue = /^\s*\[/.test(text) || (whole !== undefined && text.trim().includes('\n'))
  if (isOneValue) return [{ place: 'The file', json: text }]
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, at) => (line.trim() ? { place: `Line ${at + 1}`, json: line.trim() } : []))
}
