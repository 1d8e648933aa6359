import { isDeepStrictEqual } from 'node:util'
import type { JSONPath } from 'jsonc-parser'
import { isObject, type Json, list, object, objects, string } from '../json'
import { type Editor, refusal } from './editor'
import {
  append,
  isRepeated,
  jsonProblem,
  removeAt,
  removeDiscarded,
  replaceSource,
  setAt,
  sourceAt,
  valueAt,
} from './json-text'
import { hasOwnWork, isHookCommand } from './own-entries'
import type { Addition, JsonSyntax } from './setup'

type Place = { file: string; syntax: JsonSyntax }

/** Returns the editor for the MCP entry in a JSON config. */
export function jsonServerEditor(place: Place, key: string, entry: Json): Editor {
  const path = [key, 'knos']
  const tidy = (text: string): string =>
    removeDiscarded(text, path, (each) => hasOwnWork(JSON.stringify(each)))
  return checked(place, {
    add(before): string {
      const text = tidy(before)
      expectShape(place, text, [key], isObject)
      const present = valueAt(text, path)
      const wanted = withEntry(present, entry)
      return isDeepStrictEqual(present, wanted) ? text : setAt(text, path, wanted)
    },
    remove(before, original): string {
      const text = tidy(before)
      if (valueAt(text, path) === undefined) return text
      const theirs = sourceAt(original, path)
      return theirs ? replaceSource(text, path, theirs) : prune(removeAt(text, path), [key], original)
    },
  })
}

/** Returns knos's entry laid over the one that is there, so that settings a person added to it stay. */
export function withEntry(present: unknown, entry: Json): Json {
  const merged: Record<string, unknown> = { ...object(present) }
  for (const [name, value] of Object.entries(entry))
    merged[name] = isObject(value) ? { ...object(merged[name]), ...value } : value
  return merged
}

/** Returns the editor for knos's hooks, which go last in each list: Codex trusts a hook by its position. */
export function hooksEditor(addition: Extract<Addition, { kind: 'hooks' }>): Editor {
  const { events, version } = addition
  const tidy = (text: string): string =>
    Object.keys(events).reduce((sofar, event) => removeDiscarded(sofar, ['hooks', event], isOwnItem), text)
  return checked(addition, {
    add(before): string {
      let text = tidy(before)
      if (version && valueAt(text, ['version']) === undefined) text = setAt(text, ['version'], version)
      expectShape(addition, text, ['hooks'], isObject)
      for (const [event, hook] of Object.entries(events)) {
        const path = ['hooks', event]
        expectShape(addition, text, path, Array.isArray)
        const present = valueAt(text, path)
        const own = ownHook(text, event)
        if (!own) text = present ? append(text, path, hook) : setAt(text, path, [hook])
        else {
          const wanted = own.length > 3 ? list(hook.hooks)[0] : hook
          if (!isDeepStrictEqual(valueAt(text, own), wanted)) text = setAt(text, own, wanted)
        }
      }
      return text
    },
    remove(before, original): string {
      let text = tidy(before)
      for (const event of Object.keys(object(valueAt(text, ['hooks']))).reverse())
        for (let own = ownHook(text, event); own; own = ownHook(text, event))
          text = prune(removeAt(text, own), ['hooks', event], original)
      const addedVersion = version && text !== before && valueAt(original, ['version']) === undefined
      const onlyVersion = addedVersion && valueAt(text, ['version']) && !valueAt(text, ['hooks'])
      return onlyVersion ? prune(removeAt(text, ['version']), [], original) : text
    },
  })
}

/** Returns where knos's hook for an event is: a whole item, or one hook in a group shared with others. */
function ownHook(text: string, event: string): JSONPath | undefined {
  for (const [index, item] of list(valueAt(text, ['hooks', event])).entries()) {
    if (isOwnItem(item)) return ['hooks', event, index]
    const inGroup = list(object(item).hooks).findIndex(isOwnHook)
    if (inGroup >= 0) return ['hooks', event, index, 'hooks', inGroup]
  }
  return undefined
}

function isOwnHook(hook: unknown): boolean {
  return isHookCommand(string(object(hook).command))
}

function isOwnItem(item: unknown): boolean {
  const nested = objects(object(item).hooks)
  return isOwnHook(item) || (nested.length > 0 && nested.every(isOwnHook))
}

/** Removes the containers along a path that knos made and has emptied, and respells one that it found empty. */
function prune(text: string, path: JSONPath, original: string): string {
  const isEmpty = (source = ''): boolean => /^[[{]\s*[\]}]$/.test(source)
  if (!isEmpty(sourceAt(text, path))) return text
  const theirs = sourceAt(original, path)
  if (theirs) return isEmpty(theirs) ? replaceSource(text, path, theirs) : text
  // Removing the last of two blocks would bring the first to life.
  if (isRepeated(text, path)) return text
  return path.length === 0
    ? replaceSource(text, [], '{}')
    : prune(removeAt(text, path), path.slice(0, -1), original)
}

function expectShape({ file }: Place, text: string, path: JSONPath, fits: (value: unknown) => boolean): void {
  const value = valueAt(text, path)
  if (value !== undefined && !fits(value))
    throw refusal(file, `"${path.join('.')}" is not ${fits === isObject ? 'an object' : 'a list'}`)
}

/** Wraps edits so that they only ever see, and only ever return, text that the host can parse. */
function checked(
  { file, syntax }: Place,
  edits: { add: (text: string) => string; remove: (text: string, original: string) => string },
): Editor {
  const parsed = (text: string): string => {
    const problem = jsonProblem(text, syntax)
    if (problem)
      throw refusal(file, `it does not parse as ${syntax === 'json' ? 'strict ' : ''}JSON (${problem})`)
    return text
  }
  const isBlank = (text: string): boolean => text.replace(/^[ \t]*\/\/.*$/gm, '').trim() === ''
  return {
    add: (text = '') =>
      parsed(edits.add(parsed(isBlank(text) ? `${text.replace(/[^\n]$/, '$&\n')}{}\n` : text))),
    remove(text, original): string | undefined {
      if (isBlank(text)) return text
      const left = parsed(edits.remove(parsed(text), original))
      return left !== text && left.trim() === '{}' && isBlank(original) ? undefined : left
    },
  }
}
