/** Returns a pattern for any of these words. `_` stands for a space inside one. */
export function oneOf(words: string): string {
  return `(?:${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`
}

/** Returns a pattern for any of these phrases as whole words. A comma and a space end each, and each is a pattern. */
export function anyPhrase(phrases: string, lead: string = '\\b'): RegExp {
  // V8 compiles this ending in half the time of `\b`.
  return new RegExp(`${lead}(?:${split(phrases).join('|')})(?!\\w)`, 'i')
}

export type PhraseList = Pick<RegExp, 'test'>

const MANY_TESTS = 2000

/**
 * The same for a long list, and for text in lower case. Compiling costs far more than matching, so a phrase is
 * compiled only once some text has its fixed words, until so many texts have come that the whole list is worth it.
 */
export function phraseList(phrases: string): PhraseList {
  let entries: { fixed: string[]; phrase: string; pattern?: RegExp }[] | undefined
  let whole: RegExp | undefined
  let tests = 0
  return {
    test(text): boolean {
      if (++tests > MANY_TESTS) whole ??= anyPhrase(phrases)
      if (whole) return whole.test(text)
      entries ??= split(phrases).map((phrase) => ({ phrase, fixed: fixedWordsOf(phrase) }))
      return entries.some((entry) => {
        if (!entry.fixed.some((words) => text.includes(words))) return false
        entry.pattern ??= anyPhrase(entry.phrase)
        return entry.pattern.test(text)
      })
    },
  }
}

function split(phrases: string): string[] {
  return phrases.trim().split(/,\s+/)
}

/** Returns some texts, one of which is in whatever the phrase matches: a run of letters, or a plain choice of them. */
function fixedWordsOf(phrase: string): string[] {
  let depth = 0
  let best = ['']
  const shortest = (texts: string[]): number => Math.min(...texts.map(({ length }) => length))
  for (const [part] of phrase.matchAll(/\\.|\[.*?\]|\(\?:[a-z |]+\)(?![?*{])|[a-z ]+(?![?*{])|./g)) {
    const texts = /^(?:\(\?:.*|[a-z ]{2,})$/.test(part) ? part.replace(/^\(\?:|\)$/g, '').split('|') : ['']
    if (depth === 0 && shortest(texts) > shortest(best)) best = texts
    depth += Number(part === '(') - Number(part === ')')
  }
  return best
}
