import { memoize } from '../../memoize'
import type { Passage } from '../../store/memory/passage'
import { compoundOf, stemsOf, tokensOf, wordsOfToken } from '../../text/words'
import type { Question } from '../question'
import { synonymsOf } from '../synonyms'
import { type Measure, measuresAsked } from './quantities'

/** What a question is after: each of its words in the forms that count as it, and what kind of number, if any. */
export type Asked = {
  words: { forms: string[]; rarity: number }[]
  measures: Measure[]
  /** The clauses of each turn that was read, best first. A turn is weighed many times. */
  read: Map<string, Clause[]>
  /** The stems of a text, each with how plainly it is said. */
  termsOf: (text: string) => Map<string, number>
}

export type Clause = { text: string; fit: number }

/** Returns how rare a stem is in the memory, from 0 to 1. */
export type Rarity = (stem: string) => number

/** The name of a file or a class says where work was done, but not what was said of it. */
const IN_A_NAME = 0.5
const IN_ANOTHER_FORM = 0.8
/** An exchange that touched more files is about none of them. */
const MOST_PATHS = 6

export function askedOf(text: string, { words }: Question, rarity: Rarity): Asked {
  const each = words
    .filter(({ share }) => share === 1)
    .flatMap(({ stem, parts, joined }) =>
      parts.length > 0 ? parts.map((part) => [part]) : [[stem, ...joined, ...synonymsOf(stem).keys()]],
    )
  const openings = new Set(each.flat().flatMap((form) => [1, 2, 3].map((length) => form.slice(0, length))))
  return {
    words: each.map((forms) => ({ forms, rarity: forms.map(rarity).find(Boolean) ?? 0 })),
    measures: measuresAsked(text),
    read: new Map(),
    termsOf: memoize((said) => termsIn(said, openings)),
  }
}

/** Returns how many of the question's words a text has. */
export function countAsked(asked: Asked, text: string): number {
  const terms = asked.termsOf(text)
  return asked.words.filter(({ forms }) => forms.some((form) => terms.has(form))).length
}

/** Returns how much of the question some texts have between them, from 0 to 1. A rare word counts for more. */
export function shareAsked(asked: Asked, texts: readonly string[], paths: Passage['paths'] = []): number {
  const said = texts.map(asked.termsOf)
  const named = paths.length <= MOST_PATHS ? stemsOf(paths.join('\n')) : []
  let [has, all] = [0, 0]
  for (const { forms, rarity } of asked.words) {
    let best = 0
    for (const form of forms) {
      let share = named.includes(form) ? IN_A_NAME : 0
      for (const terms of said) share = Math.max(share, terms.get(form) ?? 0)
      best = Math.max(best, form === forms[0] ? share : share * IN_ANOTHER_FORM)
    }
    has += rarity * best
    all += rarity
  }
  return all > 0 ? has / all : 0
}

function termsIn(text: string, openings: ReadonlySet<string>): Map<string, number> {
  const terms = new Map<string, number>()
  const tokens = tokensOf(text)
  tokens.forEach((token, at) => {
    for (const { stem, parts } of wordsOfToken(token)) {
      for (const part of parts) terms.set(part, terms.get(part) ?? IN_A_NAME)
      terms.set(stem, 1)
      // Stemming every pair of words would be slow.
      const joined = openings.has(stem.slice(0, 3)) ? compoundOf(token, tokens[at + 1]) : undefined
      if (joined) terms.set(joined, 1)
    }
  })
  return terms
}
