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
/** Accents, Hebrew and Arabic vowel points, the Arabic stretch, and the Indic nukta. Other Indic marks are vowels. */
const OPTIONAL_MARKS =
  // biome-ignore lint/suspicious/noMisleadingCharacterClass: each mark is meant alone.
  /[\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u0640\u064b-\u065f\u0670\u06d6-\u06ed\u093c\u09bc\u0a3c\u0abc\u0b3c\u1ab0-\u1aff\u1dc0-\u1dff]/g
/** Letters that Unicode does not take apart, and forms of one letter. */
// biome-ignore format: a table.
const TYPED_AS: Readonly<Record<string, string>> = {
  ı: 'i', ł: 'l', ø: 'o', đ: 'd', ð: 'd', ħ: 'h', ŧ: 't', ŋ: 'n', ə: 'e', ß: 'ss', æ: 'ae', œ: 'oe', þ: 'th', ς: 'σ', ґ: 'г',
  '\u0671': '\u0627', '\u0649': '\u064a', '\u06cc': '\u064a', '\u06a9': '\u0643', '\u0629': '\u0647',
}
/** Soft hyphens and joiners, which cannot be seen inside a word. */
const UNSEEN = /\u00ad|\u200c|\u200d|\u2060/g
const HEBREW_HYPHEN = '\u05be'
export const PARTICLES: ReadonlySet<string> = new Set(['out', 'up', 'down', 'off', 'back', 'over'])
const LONGEST_WORD = 80
const CACHED_TOKENS = 100_000

const cache = new Map<string, readonly Word[]>()

/** Returns the runs of letters and digits in a text, as typed. */
export function tokensOf(text: string): string[] {
  const isAscii = !/[^\0-\x7f]/.test(text)
  const plain = isAscii ? text : text.normalize('NFKC').replace(UNSEEN, '').replaceAll(HEBREW_HYPHEN, ' ')
  return plain.match(TOKEN) ?? []
}

/** Returns whether a token is in a script that puts no spaces between words. */
export function isUnspaced(token: string): boolean {
  return token.charCodeAt(0) > 0xff && STARTS_UNSPACED.test(token)
}

/** Returns the text in lower case, without the marks that people leave out when they type. */
export function fold(text: string): string {
  const lower = text.toLowerCase()
  if (!/[^\0-\x7f]/.test(lower)) return lower
  return lower
    .normalize('NFD')
    .replace(OPTIONAL_MARKS, '')
    .replace(/[^\0-\x7f]/g, (letter) => TYPED_AS[letter] ?? letter)
    .replace(/[\u0660-\u0669\u06f0-\u06f9]/g, (digit) => String(digit.charCodeAt(0) % 16))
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
