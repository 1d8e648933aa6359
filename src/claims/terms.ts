import { stemsOf, tokensOf } from '../text/words'

/** After any verb, these make other work of it: "scale up" is not "scale down". */
const PARTICLES = new Set(['up', 'down', 'out', 'off'])
/** "In" and "on" mostly say where, as in "bug in parser". They belong to these verbs, and to one that ends a topic. */
const PREPOSITIONS = new Set(['in', 'on'])
const TAKES_A_PREPOSITION = new Set(stemsOf('sign log check opt plug zoom fade clock lock turn switch'))

/** Returns the terms that identify a piece of work, whatever their order. A verb and its particle are one. */
export function workOf(topic: string): string[] {
  const terms = readPhrases(topic).flatMap(({ stems, phrase }) => phrase ?? stems)
  return [...new Set(terms)].sort()
}

/** Returns every term by which a text could be about some work. */
export function termsOf(text: string): Set<string> {
  return new Set([...stemsOf(text), ...readPhrases(text).flatMap(({ phrase }) => phrase ?? [])])
}

/** A phrase is the stem of both words written as one, so "signing in", "signIn" and "signin" meet. */
function readPhrases(text: string): { stems: string[]; phrase?: string }[] {
  const tokens = tokensOf(text.replace(/_|(?<=[a-z\d])(?=[A-Z])/g, ' '))
  return tokens.map((token, at) => {
    const stems = stemsOf(token)
    const [verb = ''] = stems
    const next = tokens[at + 1]?.toLowerCase() ?? ''
    const isPhrase =
      PARTICLES.has(next) ||
      (PREPOSITIONS.has(next) && (TAKES_A_PREPOSITION.has(verb) || at + 2 === tokens.length))
    return stems.length === 1 && isPhrase ? { stems, phrase: stemsOf(verb + next)[0] } : { stems }
  })
}
