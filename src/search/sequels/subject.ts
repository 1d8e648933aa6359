import { compoundOf, stemsOf, tokensOf } from '../../text/words'
import type { Question } from '../question'
import { synonymsOf } from '../synonyms'
import { sentencesOf } from './cues'

/** What a later turn would have to mention to be about the same matter. All are stems. */
export type Subject = {
  /** Each word of the question, in the forms that count as it. */
  asked: string[][]
  /** What was chosen: numbers, names and code. Someone who takes a choice back tends to name it. */
  values: string[]
  /** The other words said about it. */
  words: string[]
  /** Those of all these that few passages have, where that has been looked up. */
  rare?: string[]
  /** The later exchanges that edited the same files, if those are few. */
  reworked?: number[]
}

const MOST_TERMS = 16
const SHORT_TURN = 400
const QUOTED = /`[^`\n]{1,40}`|"[^"\n]{1,30}"/
const NUMBER_OR_CODE = /\b\d\w*|\b\w+(?:[_./]\w+)+|\b[A-Za-z][a-z]*[A-Z]\w*/
const NAME = /(?<=[a-z,:;] )[A-Z]\w+/
const CHOOSING = '[Uu]s(?:e|es|ing)|with|via|[Pp]ick|[Cc]hoose|prefer|suggest|propose|recommend'
const CHOSEN = new RegExp(
  `(?<=\\b(?:${CHOOSING}|(?:switch|mov|chang)\\w* (?:\\w+ )?to) (?:the |an? )?)[\\w-]+`,
)
const VALUE = new RegExp([QUOTED, NUMBER_OR_CODE, NAME, CHOSEN].map(({ source }) => source).join('|'), 'g')
/** A reason speaks of other things than the choice. */
const REASON = /\b(?:because|since|so that)\b[^.\n]*/gi
/** Said of any work at all. */
const EVERYDAY = new Set(
  stemsOf(`use add make set get go let keep need want think suggest recommend propose done ok okay yes good fine now new
    one like work change update test pass run file code fix thanks instead actually still see look right way sure`),
)

/** A tie of this much is enough: a value, or half of the question. */
export const TIED = 1
const FOR_A_VALUE = 1
/** "3" is in many a turn by chance. */
const FOR_A_DIGIT = 0.6
const FOR_THE_QUESTION = 2
/** One word of two is less than half of a question: it may be chance. */
const SHORTEST_QUESTION = 2.5
const FOR_A_WORD = 0.2
const FOR_BEING_RARE = 0.4
const MOST_WORDS = 4
const MOST_RARE = 2

/** Returns each word that a question is about, in the forms that count as it. */
export function askedForms({ words }: Question): string[][] {
  return words
    .filter(({ share }) => share === 1)
    .flatMap(({ stem, parts, joined }) =>
      parts.length > 0 ? parts.map((part) => [part]) : [[stem, ...joined, ...synonymsOf(stem).keys()]],
    )
}

/** Returns how many of the question's words a text has. */
export function countAsked(asked: Subject['asked'], text: string): number {
  return countAmong(asked, termsOf(text))
}

/** Returns the matter that these turns and the question have in common. */
export function subjectOf(asked: Subject['asked'], texts: readonly string[]): Subject {
  const said = texts.map((text) => (text.length <= SHORT_TURN ? text : onTheQuestion(asked, text))).join('\n')
  const telling = (text: string): string[] =>
    [...new Set(stemsOf(text))].filter((stem) => !EVERYDAY.has(stem) && !asked.flat().includes(stem))
  const values = telling(withUnitsApart(said.match(VALUE)?.join(' ') ?? '')).slice(0, MOST_TERMS)
  const words = telling(said.replace(REASON, '')).filter((stem) => !values.includes(stem))
  return { asked, values, words: words.slice(0, MOST_TERMS) }
}

/** Returns how surely a text is about the subject. */
export function tieTo({ asked, values, words, rare = [] }: Subject, text: string): number {
  const terms = termsOf(text)
  const named = values.filter((value) => terms.has(value))
  const count = (stems: readonly string[]): number => stems.filter((stem) => terms.has(stem)).length
  const shared = countAmong(asked, terms)
  return (
    (FOR_THE_QUESTION * shared) / Math.max(asked.length, SHORTEST_QUESTION) +
    Math.max(0, ...named.map((value) => (value.length > 1 ? FOR_A_VALUE : FOR_A_DIGIT))) +
    FOR_A_WORD * Math.min(MOST_WORDS, count(words) + Math.max(0, named.length - 1)) +
    FOR_BEING_RARE * Math.min(MOST_RARE, count(rare))
  )
}

/** Of a long turn, only the sentences with most of the question are on its subject. */
function onTheQuestion(asked: Subject['asked'], text: string): string {
  const sentences = sentencesOf(text).map((sentence) => ({ sentence, count: countAsked(asked, sentence) }))
  return sentences
    .sort((a, b) => b.count - a.count)
    .slice(0, 2)
    .map(({ sentence }) => sentence)
    .join('\n')
}

function countAmong(asked: Subject['asked'], terms: ReadonlySet<string>): number {
  return asked.filter((forms) => forms.some((form) => terms.has(form))).length
}

function termsOf(text: string): Set<string> {
  const tokens = tokensOf(text)
  const compounds = tokens.flatMap((token, at) => compoundOf(token, tokens[at + 1]) ?? [])
  return new Set([...stemsOf(withUnitsApart(text)), ...compounds])
}

/** "30s" and "30 seconds" are one value. */
function withUnitsApart(text: string): string {
  return text.replace(/\b(\d+)([a-z]{1,3})\b/gi, '$1 $1$2')
}
