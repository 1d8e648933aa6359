import { KnosError } from '../../errors'
import { oneLine } from '../../text/phrases'
import { type FactLine, factLine } from './json-lines'

/** `ignoredFields` are passed over and not refused, so that a later version's export can be read. */
export type FactFile = { facts: FactLine[]; ignoredFields: string[] }

const simplified = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '')
const FIELDS = new Map([
  ...Object.keys(factLine.shape).map((name) => [simplified(name), name] as const),
  ['path', 'paths'],
])
/** To pass over one of these could show a fact to someone it was to be kept from. */
const MAY_RESTRICT =
  /path|^p[aths]{2,5}$|^(?:source)?file(?:name)?s?$|^(?:folder|dir|directory|directories|location)s?$|^evid|priva|personal|secret|sensitiv|confidential|visib|hidden|^approv/
const MOST_IGNORED = 20
/** Blank lines, comments, and the fence around text that was pasted from a chat. */
const NOT_DATA = /^\s*($|#|\/\/|```)/
const SHAPE =
  'Give one JSON object with a "text" on each line, as `knos facts export` does, or one array of them.'

/** Returns the facts of JSON Lines or of a JSON array. Throws at the first bad one, and names it. */
export function readJson(content: string): FactFile {
  const ignored = new Set<string>()
  const facts = recordsOf(content).map(({ place, record }) => {
    const { data, error } = factLine.safeParse(withKnownNames(record, place, ignored))
    if (data) return data
    throw refusal(`${place} has a missing or bad "${error?.issues[0]?.path.join('.')}"`)
  })
  return { facts, ignoredFields: [...ignored].slice(0, MOST_IGNORED) }
}

function recordsOf(content: string): { place: string; record: unknown }[] {
  const lines = content
    .split(/\r\n?|\n/)
    .map((line, at) => ({ place: `Line ${at + 1}`, json: line.trim() }))
    .filter(({ json }) => !NOT_DATA.test(json))
  if (!/^\[|^\{$/.test(lines[0]?.json ?? ''))
    return lines.map(({ place, json }) => ({ place, record: parse(json, place) }))
  const whole = parse(lines.map(({ json }) => json).join('\n'), 'The file')
  return (Array.isArray(whole) ? Array.from(whole) : [whole]).map((record, at) => ({
    place: `Item ${at + 1}`,
    record,
  }))
}

function parse(json: string, place: string): unknown {
  try {
    return JSON.parse(json, (_, value) =>
      typeof value === 'string' ? value.toWellFormed() : (value ?? undefined),
    )
  } catch {
    throw refusal(`${place} is not valid JSON`)
  }
}

function withKnownNames(record: unknown, place: string, ignored: Set<string>): Record<string, unknown> {
  if (typeof record !== 'object' || !record || Array.isArray(record))
    throw refusal(`${place} is not an object`)
  const known: Record<string, unknown> = {}
  for (const [written, value] of Object.entries(record)) {
    const name = FIELDS.get(simplified(written))
    const shown = oneLine(written, 60)
    if (name === 'paths') known.paths = [known.paths ?? [], value].flat()
    else if (name && name in known) throw refusal(`${place} has "${name}" twice`)
    else if (name) known[name] = value
    else if (MAY_RESTRICT.test(simplified(written)))
      throw refusal(
        `${place} has "${shown}", which knos does not know and which may limit who sees the fact`,
        'Name its files in "paths", set "personal": true to keep it from teammates, or remove the field.',
      )
    else ignored.add(shown)
  }
  return known
}

function refusal(problem: string, hint: string = SHAPE): KnosError {
  return new KnosError('bad_import', `${problem}, so nothing was imported.`, { hint })
}
