/* The classes of words from which the forms of an order are built. */

export const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'))

/** Returns a pattern for any of these words. `_` stands for a space inside one. */
export const oneOf = (words: string): string =>
  `(?:${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`

/** What a coding agent is told to do. */
export const ACT =
  oneOf(`use add allow commit push merge ship write put touch edit do accept support mock log run
  keep squash rebase pin prefer update ask tell check document bump test deploy release name format sign include
  leave make change delete remove install follow mention explain regenerate modify show look avoid`)

/** What an agent makes. "Commits must be signed" binds its work; "passwords must be long" specifies a feature. */
export const WORK = `${oneOf(`code test commit pr pull_request (?:error|commit|log)_message comment doc docstring
  function method class module import type migration change fix dependenc[yi] dep branch script component endpoint
  handler quer[yi] secret string timestamp config fixture helper changelog variable constant sql logic`)}(?:e?s)?`

/** The steps of work that come round again. */
export const ROUTINE = oneOf(
  'commit push merge release deploy pr pull_request change edit migration session task',
)

/** What singles out one thing, where a rule would name a kind. */
export const PARTICULAR =
  oneOf(`the an? this that these those it its i we you he she they my your his her their
  there here what which who why how where when if both some one two three four five \\d+ of option`)

export const PEOPLE = oneOf('me humans? people maintainers? ops ci (?:the|our)_\\S+_team')
export const APPROVAL = oneOf('approval sign-?off permission review ok okay say go-ahead consent')

/**
 * Joins patterns, each under its cues: bits of text, one of which is in all that it matches. Compiling a pattern
 * costs far more than running it, and the start hook waits, so one is tried only on a clause that has a cue.
 */
export function byCue(forms: Record<string, string>): Pick<RegExp, 'test'> {
  const cued = Object.entries(forms).map(([cues, pattern]) => ({
    cues: cues.split('|'),
    pattern: new RegExp(pattern),
  }))
  return {
    test: (clause) =>
      cued.some(({ cues, pattern }) => cues.some((cue) => clause.includes(cue)) && pattern.test(clause)),
  }
}
