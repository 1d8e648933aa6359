import type { Token } from './tokens'
import { AUXILIARIES, COPULAS, DETERMINERS, NEGATIONS, PREPOSITIONS, PRONOUNS, VERBS } from './vocabulary'

const isPlural = (token: Token | undefined): boolean => /[^su]s$/.test(token?.text ?? '')
const isGrammar = (token: Token | undefined, set: ReadonlySet<string>): boolean =>
  token?.shape === 'grammar' && set.has(token.text)

/** Returns where a clause's predicate starts, or -1. Most verbs are nouns too, so place and agreement decide. */
export function findVerb(tokens: readonly Token[]): number {
  const became = tokens.findIndex(({ text }) => text === 'became')
  if (became >= 0) return became
  const condition = tokens.findIndex(
    ({ text, shape }, at) => at > 0 && shape === 'grammar' && /^(when|while|unless)$/.test(text),
  )
  const main = condition < 0 ? tokens : tokens.slice(0, condition)

  const helpers = [...main.keys()].filter(
    (at) => isGrammar(main[at], COPULAS) || isGrammar(main[at], AUXILIARIES),
  )
  // In "the host where it was built is X", the first verb belongs to the subject.
  const isRelative = main.slice(1, helpers[0]).some(({ text }) => /^(where|that|who|which)$/.test(text))
  const helper = helpers[isRelative && helpers.length > 1 ? 1 : 0]
  if (helper !== undefined) return helper

  if (main.at(-2)?.text === ':') return main.length - 2

  const agreeing = [...main.keys()].filter((at) => agrees(main, at))
  const known = agreeing.filter((at) => VERBS.has(main[at]?.stem ?? ''))
  // In "the test runs use X" both could be the verb, and the first is part of the subject.
  const verb = known.find((at) => !known.includes(at + 1) || main[at + 1]?.text.endsWith('ed'))
  const opening = main.findIndex(({ text }) => !/^(always|only|please)$/.test(text))
  const first = main[opening]
  const mayCommand = first?.shape === 'word' && VERBS.has(first.stem) && !/(?:[^s]s|ing)$/.test(first.text)
  if (isGrammar(first, NEGATIONS) && first?.text !== 'no') return opening
  if (mayCommand && (opening > 0 || first.text === 'use' || verb === undefined || verb > opening + 2))
    return opening
  return verb ?? agreeing[0] ?? main.findIndex(({ text }) => text === ':')
}

function agrees(tokens: readonly Token[], at: number): boolean {
  const token = tokens[at]
  if (token?.shape !== 'word') return false
  const before = tokens
    .slice(0, at)
    .findLast(({ text }) => !/^(not|never|always|only|still|currently)$/.test(text))
  if (!before || isGrammar(before, DETERMINERS) || isGrammar(before, PREPOSITIONS)) return false
  if (isGrammar(before, PRONOUNS)) return true
  if (before.shape === 'grammar' || at === tokens.length - 1 || tokens[at + 1]?.text === ':') return false
  return (
    token.text.endsWith('ed') ||
    isPlural(token) !== isPlural(before) ||
    (isPlural(token) && before.shape === 'name')
  )
}
