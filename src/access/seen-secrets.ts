import type { Project } from '../project/project'
import type { Keyed } from '../store/access/former-keys'
import { keysOf } from '../store/access/former-keys'
import { addSecretMarks, readSecretMarks, type SecretMark, secretsStamp } from '../store/access/seen-secrets'
import type { Database } from '../store/database'
import { keyedId } from '../store/memory/ids'

// A secret may be repeated anywhere in a text, with nothing to set it apart. Hashing every stretch would be too
// slow, so a cheap hash of a secret's first characters picks the few places worth a real one.

const OPENING_CHARACTERS = 6
const OPENINGS = 2 ** 16
/** A shorter secret, such as a PIN, counts only as a whole word. */
const UNMISTAKABLE_LENGTH = 12
const WORD_CHARACTER = /[a-z\d]/i

type Finder = (text: string) => boolean

const finders = new WeakMap<Database, { stamp: string; finder: Finder }>()

/** Keeps what is needed to know these secret values again. */
export function noteSecrets({ access, store }: Project, values: readonly string[]): void {
  const marks = [...new Set(values)].map(
    (value): SecretMark => ({
      mark: markOf(store, value),
      opening: openingAt(value, 0, seedOf(store)),
      length: value.length,
    }),
  )
  if (marks.length > 0) addSecretMarks(access, marks)
}

/** Returns a test for whether a text repeats a secret that was noted, if any was. */
export function secretFinder({ access, store }: Project): Finder | undefined {
  const stamp = secretsStamp(access)
  if (!stamp) return undefined
  if (finders.get(access)?.stamp !== stamp) {
    const marks = readSecretMarks(access)
    const underEachKey = keysOf({ access, store }).map((key) => finderOf(key, marks))
    finders.set(access, { stamp, finder: (text) => underEachKey.some((finds) => finds(text)) })
  }
  return finders.get(access)?.finder
}

function finderOf(store: Keyed, secrets: readonly SecretMark[]): Finder {
  const seed = seedOf(store)
  const marks = new Set(secrets.map(({ mark }) => mark))
  const lengths = new Array<Set<number> | undefined>(OPENINGS)
  for (const { opening, length } of secrets)
    lengths[opening] = (lengths[opening] ?? new Set<number>()).add(length)
  const isAt = (text: string, start: number, length: number): boolean =>
    (length >= UNMISTAKABLE_LENGTH ||
      !WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(start + length))) &&
    marks.has(markOf(store, text.slice(start, start + length)))
  return (text) => {
    for (let start = 0; start + OPENING_CHARACTERS <= text.length; start++) {
      const possible = lengths[openingAt(text, start, seed)]
      if (possible && [...possible].some((length) => isAt(text, start, length))) return true
    }
    return false
  }
}

/** FNV-1a, from a keyed start. */
function openingAt(text: string, start: number, seed: number): number {
  let hash = seed
  for (let at = start; at < start + OPENING_CHARACTERS; at++)
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return (hash ^ (hash >>> 16)) & (OPENINGS - 1)
}

function seedOf(store: Keyed): number {
  return Number.parseInt(keyedId(store, 'secret openings').slice(0, 7), 16)
}

function markOf(store: Keyed, value: string): string {
  return keyedId(store, 'seen secret', value)
}
