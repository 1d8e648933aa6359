import { matchesOf, type Span } from './span'

const SHORTEST_PHRASE = 12
/** Twelve or more words of a seed word's length, apart by spaces, commas, quotes or list numbers. */
const WORD_RUN = /\b[a-z]{3,8}(?:[\s,"'\d.)]{1,12}[a-z]{3,8}\b){11,2048}/gi
const WORD = /[a-z]+/gi

let seedWords: Set<string> | undefined

/** Returns runs of BIP-39 words. The checksum is not asked for: a phrase with one typo is as good as leaked. */
export async function findSeedPhrases(text: string): Promise<Span[]> {
  const spans: Span[] = []
  for (const run of matchesOf(WORD_RUN, text)) {
    seedWords ??= new Set((await import('@scure/bip39/wordlists/english')).wordlist)
    let streak: RegExpExecArray[] = []
    for (const word of [...matchesOf(WORD, run[0]), undefined]) {
      if (word && seedWords.has(word[0].toLowerCase())) {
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

function isPhrase(words: string[]): boolean {
  if (words.length < SHORTEST_PHRASE) return false
  // Neither the word list itself nor a few words over and over, such as a table of true and false, is a phrase.
  const isWordList = words.length > 24 && words.every((word, at) => word >= (words[at - 1] ?? ''))
  // The well-known test phrases repeat one word up to the last, and open real wallets all the same.
  const isTestPhrase =
    words.length % SHORTEST_PHRASE === 0 && words.indexOf(words.at(-1) ?? '') === words.length - 1
  return !isWordList && (isTestPhrase || new Set(words).size >= SHORTEST_PHRASE - 3)
}
