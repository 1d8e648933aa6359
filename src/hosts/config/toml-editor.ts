import { isDeepStrictEqual } from 'node:util'
import { parse, patch } from '@decimalturn/toml-patch'
import { messageOf } from '../../errors'
import { isObject, type Json, object } from '../json'
import { type Editor, refusal } from './editor'
import { withEntry } from './json-editors'

/**
 * Returns the editor for the MCP entry in a TOML config. The entry is added and removed as whole lines;
 * the library, which may respace the lines near its edit, is for the layouts where that cannot work.
 */
export function tomlServerEditor(file: string, key: string, entry: Json): Editor {
  const read = (text: string): Json => {
    try {
      return structuredClone(parse(text))
    } catch (error) {
      const lines = messageOf(error).split('\n')
      throw refusal(file, `it does not parse as TOML (${lines.at(-1)?.trim()})`)
    }
  }
  const entryIn = (text: string): unknown => object(read(text)[key]).knos

  /** Returns the first attempt that changes knos's entry to `knos`, and no other value. */
  const edit = (text: string, knos: unknown, byLines: () => string): string => {
    const settle = (config: Json, own: unknown): Json => {
      const { knos: _, ...others } = object(config[key])
      return { ...config, [key]: own === undefined ? others : { ...others, knos: own } }
    }
    const wanted = settle(read(text), knos)
    for (const attempt of [byLines, () => patch(text, settle(parse(text), knos))]) {
      try {
        const result = attempt()
        if (isDeepStrictEqual(settle(read(result), entryIn(result)), wanted)) return result
      } catch {
        // That way does not fit this layout; the next may.
      }
    }
    throw refusal(
      file,
      `its ${key} could not be edited safely`,
      `Write each server as a [${key}.name] table.`,
    )
  }

  return {
    add(text = ''): string {
      const present = entryIn(text)
      const wanted = withEntry(present, entry)
      if (isDeepStrictEqual(present, wanted)) return text
      return edit(text, wanted, () => appendTable(text, `${key}.knos`, entry))
    },
    remove(text, original): string | undefined {
      if (entryIn(text) === undefined) return text
      const left = edit(text, entryIn(original), () => removeTables(text, key))
      return left || original ? left : undefined
    },
  }
}

function appendTable(text: string, name: string, entry: Json): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const lines = [`[${name}]`, ...Object.entries(entry).map(([key, value]) => `${key} = ${spell(value)}`), '']
  return text + (text && newline) + lines.join(newline)
}

/** A JSON string is also a TOML string, backslashes included. */
function spell(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(spell).join(', ')}]`
  if (!isObject(value)) return JSON.stringify(value)
  const pairs = Object.entries(value).map(([key, each]) => `${key} = ${spell(each)}`)
  return `{ ${pairs.join(', ')} }`
}

/** Removes knos's table and its subtables, up to their last value: a comment after that is the next table's. */
function removeTables(text: string, key: string): string {
  const header = new RegExp(`^\\s*\\[\\s*["']?${key}["']?\\s*\\.\\s*["']?knos["']?\\s*[.\\]]`)
  const lines = text.split(/(?<=\n)/)
  const start = lines.findIndex((line) => header.test(line))
  if (start < 0) return text
  let end = start + 1
  for (let at = end; at < lines.length && !/^\s*\[/.test(lines[at] ?? ''); at++)
    if (!/^\s*(#|$)/.test(lines[at] ?? '')) end = at + 1
  const before = lines.slice(0, start).join('')
  const after = lines.slice(end).join('')
  // The newline that `appendTable` put first goes too, unless a line that follows needs it.
  const joined = after && !/\n\r?\n$/.test(before) ? before : before.replace(/\r?\n$/, '')
  return removeTables(joined + after, key)
}
