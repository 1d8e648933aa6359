import { isStopWord } from '../text/stop-words'
import { flagTerms, nameTerm } from '../text/terms'
import {
  compoundOf,
  fold,
  isUnspaced,
  pairsOf,
  stemsOf,
  tokensOf,
  type Word,
  wordsOfToken,
} from '../text/words'
import type { Direction } from './direction'
import { directionOf, withPlainRemoval } from './direction'
import { findPeriod, type Period } from './period'
import { findSpeaker } from './speaker'

/** "Why" and "when" want history; "where" wants code. */
export type Intent = 'why' | 'when' | 'where' | 'other'

export type QuestionWord = Word & {
  typed: string
  /** How far it is trusted to say what the question is about, from 0 to 1. */
  share: number
  /** Whether it was written as a name: with a capital, and not just to start a sentence. */
  isName: boolean
  /** Its compounds with the words on either side: "data store" may be written "datastore". */
  joined: string[]
}

export type Question = {
  words: QuestionWord[]
  /** Terms that help to rank but need not be there: flags, exact names of symbols, and the words of a date. */
  hints: string[]
  /** The whole question, if it is one name such as `max-count` or `Queue::push`. */
  name: string | undefined
  intent: Intent
  /** Whether it asks about a thing being added, or taken away. */
  direction: Direction | undefined
  period: Period | undefined
  /** Whose words in a session it is after, if it says: the person's, any assistant's, or one host's. */
  speaker: string | undefined
}

const MOST_WORDS = 24

/** Words that frame a question rather than name its subject. */
const FRAMING = new Set(
  `tell show find explain describe know remember remind recall mention mentioned said say talk talked discuss discussed
   happen happened reason reasons thing things something anything get got make made many long often ago kind way one
   use used uses using need needs want really actually still currently exactly like think work works
   seen encountered decide decided agree agreed settle settled chose chosen picked now`.split(/\s+/),
)
const ONE_NAME = /^\S*\w(?:::|[._-])\w\S*$/
const LOCATING =
  /^(defin(ed?|es|ition)|pick|choose|determine|figure|compute[ds]?|declar(ed?|ation)|implement(ed|ation)|lives?|located|handled?|function|method|class|file|code)$/
/** In "the `retry` helper", the noun only says what sort of thing is named, and what speaks of it seldom does. */
const SORT_OF_NAME =
  /(?:\w(?:[._]|::)\w+|[a-z][A-Z]\w*|--[\w-]+|\(\)|\w`) (function|method|helper|class|struct|type|module|variable|constant|field|property|flag|option)\b/g

/** Returns what a question asks for. Any text is a valid question: nothing in it is query syntax. */
export function parseQuestion(text: string, now: number): Question {
  const intent = intentOf(text.toLowerCase())
  const direction = intent === 'why' || intent === 'when' ? directionOf(text) : undefined
  const { speaker, rest: unspoken } = findSpeaker(withPlainRemoval(text))
  const { period, rest, named = '' } = findPeriod(unspoken, now)
  const sorts = Array.from(rest.matchAll(SORT_OF_NAME), ([, sort]) => sort)
  const isFraming = (typed: string): boolean =>
    FRAMING.has(typed) || sorts.includes(typed) || (intent === 'where' && LOCATING.test(typed))

  // A short flag is a hint, and its letter is no word.
  const tokens = tokensOf(rest.replace(/(?<![^\s`'"(])-[a-zA-Z]\b/g, ' '))
  const words = new Map<string, QuestionWord>()
  tokens.forEach((token, at) => {
    const typed = fold(token)
    const isName = at > 0 && /^[A-Z]/.test(token) && !new RegExp(`[.!?:]\\s+${token}`).test(rest)
    const joined = [compoundOf(tokens[at - 1], token), compoundOf(token, tokens[at + 1])].filter(
      (stem) => stem !== undefined,
    )
    for (const word of isUnspaced(token) ? unspacedWords(token) : wordsOfToken(token))
      if (!words.has(word.stem))
        words.set(word.stem, { ...word, typed, isName, joined, share: isFraming(typed) ? 0.3 : 1 })
  })

  const quoted = [...rest.matchAll(/`([\w.:$]+)(?:\(\))?`|([\w$]+)\(\)/g)].flatMap((match) =>
    tokensOf(match[1] ?? match[2] ?? ''),
  )
  const located =
    /\bwhere(?:'s| is| are) (?:the )?([\w$]+) (?:function |method |class )?(?:defined|declared)/i.exec(
      rest,
    )?.[1]
  const identifiers = tokens.filter((token) =>
    wordsOfToken(token).some(({ parts }) => tokens.length === 1 || parts.length > 0),
  )
  const names = [...quoted, ...(located ? [located] : []), ...identifiers].filter((name) => !isUnspaced(name))
  const hints = [...new Set([...flagTerms(rest), ...names.map(nameTerm), ...stemsOf(named)])].slice(
    0,
    MOST_WORDS,
  )
  const name = ONE_NAME.test(text) ? text : undefined
  return { words: mostTelling([...words.values()]), hints, name, intent, direction, period, speaker }
}

function intentOf(text: string): Intent {
  if (/^\W*where\b(?! did)/.test(text)) return 'where'
  if (/\b(why|how come|reason|rationale|decided?|decision)\b|为什么|なぜ/.test(text)) return 'why'
  if (/\b(when|who) (did|was|were|\w+ed)\b|\bwhat (changed|happened)\b/.test(text)) return 'when'
  return /\bwhere\b|\b(which|what) (file|function|class|module)\b|\b(definition of|defined|declared)\b/.test(
    text,
  )
    ? 'where'
    : 'other'
}

/** Of a very long question, keeps the longest words, which tend to be the rarest. */
function mostTelling(words: QuestionWord[]): QuestionWord[] {
  const kept = new Set(
    words.toSorted((a, b) => b.share * b.stem.length - a.share * a.stem.length).slice(0, MOST_WORDS),
  )
  return words.filter((word) => kept.has(word))
}

/** The index has every character and pair. Segmenting here drops the pairs that straddle two words. */
function unspacedWords(run: string): Word[] {
  const segments = Array.from(
    new Intl.Segmenter('zh', { granularity: 'word' }).segment(run),
    ({ segment }) => segment,
  )
  const isGrammar = (word: string): boolean => isStopWord(word) || /^[\u3040-\u309f]{1,3}$/.test(word)
  return segments
    .filter((word) => !isGrammar(word))
    .flatMap((word) => (word.length > 1 ? pairsOf(word) : [word]).map((stem) => ({ stem, parts: [] })))
}
