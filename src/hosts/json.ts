/** A record in a format that another program owns, so any field may be missing or of any type. */
export type Json = Readonly<Record<string, unknown>>

const DEEPEST = 12

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** Returns the value if it is an object, or else an empty one. */
export function object(value: unknown): Json {
  return isObject(value) ? value : {}
}

/** Returns the value if it is a list, or else an empty one. */
export function list(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : []
}

/** Returns the objects in a list. */
export function objects(value: unknown): Json[] {
  return list(value).filter(isObject)
}

/** Returns the value if it is a string, or else ''. */
export function string(value: unknown): string {
  return typeof value === 'string' ? value : ''
}

/** Returns every string in a value, however deep, but for the bytes of images. */
export function stringsIn(value: unknown, depth = 0): string[] {
  if (typeof value === 'string') return [value]
  if (typeof value !== 'object' || value === null || depth > DEEPEST) return []
  return /image|base64/.test(string(object(value).type)) || 'mimeType' in value
    ? []
    : Object.values(value).flatMap((each) => stringsIn(each, depth + 1))
}

/** Returns the object that the text spells, if it spells one. */
export function parseObject(text: unknown): Json | undefined {
  try {
    const value: unknown = JSON.parse(string(text))
    return isObject(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Returns the value if it is a number, or else 0. */
export function number(value: unknown): number {
  return typeof value === 'number' ? value : 0
}
