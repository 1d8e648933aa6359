import { stemmer } from 'stemmer'
import { isStopWord } from './stop-words'

/** A word as it is searched for: its stem, and the stems inside it if it is an identifier. */
export type Word = { stem: string; parts: readonly string[] }

// Ranges rather than \p{L}: a Unicode class takes milliseconds to compile, and varies with Node's version.
const UNSPACED = '\\u0e00-\\u0e7f\\u3040-\\u30fa\\u30fc-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\uf900-\\ufaff'
const SPACED =
  '\\w\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u060b\\u0620-\\u06d3\\u06d5-\\u0963\\u0966-\\u0dff\\u0e80-\\u1fff'
const TOKEN = new RegExp(`[${SPACED}]+|[${UNSPACED}]+`, 'g')
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`)
const IDENTIFIER_BREAK = /_+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/
export const PARTICLES: ReadonlySet<string> = new Set(['out', 'up', 'down', 'off', 'back', 'over'])
const LONGEST_WORD = 80
const CACHED_TOKENS = 100_000

const cache = new Map<string, readonly Word[]>()

/** Returns the runs of letters and digits in a text, as typed. */
export function tokensOf(text: string): string[] {
  return (/[^\0-\x7f]/.test(text) ? text.normalize('NFKC') : text).match(TOKEN) ?? []
}

/** Returns whether a token is in a script that puts no spaces between words. */
export function isUnspaced(token: string): boolean {
  return token.charCodeAt(0) > 0xff && STARTS_UNSPACED.test(token)
}

/** Returns the text in lower case, without accents. */
export function fold(text: string): string {
  const lower = text.toLowerCase()
  return /[^\0-\x7f]/.test(lower) ? lower.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : lower
}

/** Returns each pair of neighbouring characters, which finds any word of an unspaced script. */
export function pairsOf(run: string): string[] {
  return Array.from({ length: run.length - 1 }, (_, at) => run.slice(at, at + 2))
}

/** Returns the words in one token: none for a stop word, many for a run of Chinese or Japanese. */
export function wordsOfToken(token: string): readonly Word[] {
  if (isUnspaced(token)) return [...token, ...pairsOf(token)].map((stem) => ({ stem, parts: [] }))
  let words = cache.get(token)
  if (!words) {
    if (cache.size >= CACHED_TOKENS) cache.clear()
    // A copy, because a substring keeps the whole text that it was cut from alive.
    const own = ` ${token}`.slice(1)
    words = analyse(own)
    cache.set(own, words)
  }
  return words
}

function analyse(token: string): Word[] {
  if (token.length > LONGEST_WORD)
    return [{ stem: fold(token.slice(0, LONGEST_WORD)).replaceAll('_', '0'), parts: [] }]
  const pieces = token.split(IDENTIFIER_BREAK).map(fold).filter(Boolean)
  const whole = pieces.join('')
  if (!whole || (pieces.length === 1 && isStopWord(whole))) return []
  const parts = pieces.length > 1 ? pieces.filter((piece) => !isStopWord(piece)).map(stemmer) : []
  return [{ stem: stemmer(whole), parts }]
}

/** Returns the stem of two tokens written as one word, if they could be: "time out", "data store". */
export function compoundOf(first: string | undefined, second: string | undefined): string | undefined {
  const [head = '', tail = ''] = [first?.toLowerCase(), second?.toLowerCase()]
  const isWord = (token: string): boolean => /^[a-z]{2,12}$/.test(token) && !isStopWord(token)
  if (!isWord(head)) return undefined
  // The verb loses its ending, so that "timed out" meets "timeout".
  if (PARTICLES.has(tail)) return stemmer(stemmer(head) + tail)
  return isWord(tail) ? stemmer(head + tail) : undefined
}

/** Returns the words of a text in order, stop words aside. */
export function wordsOf(text: string): Word[] {
  return tokensOf(text).flatMap(wordsOfToken)
}

/** Returns the stems of a text in order, with each identifier as its parts. */
export function stemsOf(text: string): string[] {
  const stems: string[] = []
  for (const token of tokensOf(text))
    for (const { stem, parts } of wordsOfToken(token)) {
      if (parts.length > 0) stems.push(...parts)
      else stems.push(stem)
    }
  return stems
}
