import { wordlist } from '@scure/bip39/wordlists/english'
import type { Scan } from './scan'
import { matchesOf, type Span } from './span'

const SHORTEST_PHRASE = 12
/** Twelve or more words of a seed word's length, apart by spaces, commas, quotes or list numbers. */
const WORD_RUN = /\b[a-z]{3,8}(?:[\s,"'\d.)]{1,12}[a-z]{3,8}\b){11,2048}/gi
const WORD = /[a-z]+/gi

const SEED_WORDS = new Set(wordlist)
const SEED_HASHES = new Uint8Array(2 ** 16)
for (const word of wordlist) {
  let hash = 0
  for (let at = 0; at < word.length; at++) hash = withLetter(hash, word.charCodeAt(at))
  SEED_HASHES[hash] = 1
}

/** Returns runs of BIP-39 words. The checksum is not asked for: a phrase with one typo is as good as leaked. */
export function findSeedPhrases({ text, units }: Scan): Span[] {
  if (!mayHoldPhrase(units, SEED_HASHES)) return []
  const spans: Span[] = []
  for (const run of matchesOf(WORD_RUN, text)) {
    let streak: RegExpExecArray[] = []
    for (const word of [...matchesOf(WORD, run[0]), undefined]) {
      if (word && SEED_WORDS.has(word[0].toLowerCase())) {
        streak.push(word)
        continue
      }
      const [first, last] = [streak[0], streak.at(-1)]
      if (first && last && isPhrase(streak.map(([each]) => each.toLowerCase())))
        spans.push({
          start: run.index + first.index,
          end: run.index + last.index + last[0].length,
          rule: 'seed-phrase',
        })
      streak = []
    }
  }
  return spans
}

/** Most prose is a run of short words, so this first looks for enough in a row that hash as seed words do. */
function mayHoldPhrase(units: Uint16Array, hashes: Uint8Array): boolean {
  let streak = 0
  let hash = 0
  for (let at = 0; at < units.length; at++) {
    const lower = (units[at] as number) | 32
    if (lower >= 97 && lower <= 122) hash = withLetter(hash, lower)
    else if (hash !== 0) {
      streak = (streak + 1) * (hashes[hash] as number)
      if (streak === SHORTEST_PHRASE) return true
      hash = 0
    }
  }
  return false
}

/** Never 0, which stands for no word. */
function withLetter(hash: number, letter: number): number {
  return ((hash * 31 + letter) & 0x7fff) | 0x8000
}

function isPhrase(words: string[]): boolean {
  if (words.length < SHORTEST_PHRASE) return false
  // Neither the word list itself nor a few words over and over, such as a table of true and false, is a phrase.
  const isWordList = words.length > 24 && words.every((word, at) => word >= (words[at - 1] ?? ''))
  // The well-known test phrases repeat one word up to the last, and open real wallets all the same.
  const isTestPhrase =
    words.length % SHORTEST_PHRASE === 0 && words.indexOf(words.at(-1) ?? '') === words.length - 1
  return !isWordList && (isTestPhrase || new Set(words).size >= SHORTEST_PHRASE - 3)
}
