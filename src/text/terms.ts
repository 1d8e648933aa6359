import { compoundOf, fold, PARTICLES, tokensOf, wordsOf, wordsOfToken } from './words'

/** Raise this when any term or impact would come out differently: every memory then rebuilds its index. */
export const TERMS_VERSION = 2
/** How many steps an impact is rounded to. */
export const IMPACT_LEVELS = 15

// BM25's two constants. The length is fixed, not the corpus average, so no passage moves another's score.
const SATURATION = 1.2
const LENGTH_EFFECT = 0.6
const USUAL_LENGTH = 60

export type Indexable = {
  text: string
  /** Words that describe the passage without being in it: its path, its date, its author. */
  title: string
  /** The name that the passage defines, if it is a symbol. */
  defines?: string | undefined
}

/** A passage's distinct terms, grouped by how much each says about it: index 0 is the lowest impact. */
export type Impacts = string[][]

/** Returns the term under which a symbol's exact name is filed. No stem has an underscore. */
export function nameTerm(name: string): string {
  return `name_${fold(tokensOf(name).join('')).replaceAll('_', '')}`
}

/** Returns a term for each command-line flag in the text, since `-z` and `--all` have no word to find. */
export function flagTerms(text: string): string[] {
  const flags = text.match(/(?<![^\s`'"(/[])(?:--[a-z][a-z\d-]{1,40}|-[a-zA-Z](?![a-zA-Z]))/g) ?? []
  return flags.map((flag) => `flag_${flag.replace(/[A-Z]/, '_$&').replaceAll('-', '').toLowerCase()}`)
}

/** Returns a passage's terms with their BM25 weight worked out now, so that a search only adds them up. */
export function impactsOf({ text, title, defines }: Indexable): Impacts {
  const counts = new Map<string, number>()
  const add = (term: string, times: number = 1): void => {
    counts.set(term, (counts.get(term) ?? 0) + times)
  }
  let length = 0
  tokensOf(text).forEach((token, at, tokens) => {
    for (const { stem, parts } of wordsOfToken(token)) {
      length += parts.length || 1
      add(stem)
      for (const part of parts) add(part)
    }
    // A particle is a stop word, so "time out" could not otherwise be found as "timeout".
    const compound = PARTICLES.has(token) && compoundOf(tokens[at - 1], token)
    if (compound) add(compound)
  })
  for (const { stem, parts } of wordsOf(title)) for (const term of [stem, ...parts]) add(term)
  for (const flag of flagTerms(text)) add(flag)
  if (defines) add(nameTerm(defines), 3)

  const damping = SATURATION * (1 - LENGTH_EFFECT + (LENGTH_EFFECT * length) / USUAL_LENGTH)
  const impacts: Impacts = Array.from({ length: IMPACT_LEVELS }, () => [])
  for (const [term, count] of counts)
    impacts[Math.max(1, Math.round((IMPACT_LEVELS * count) / (count + damping))) - 1]?.push(term)
  return impacts
}
