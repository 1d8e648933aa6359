/** Where a credential is in a text, as string offsets, and the rule that found it. */
export type Span = { start: number; end: number; rule: string }

/** Returns the span of `value`, which must be the last thing in its match. */
export function spanAtEnd(match: RegExpExecArray, value: string, rule: string): Span {
  const end = match.index + match[0].length
  return { start: end - value.length, end, rule }
}

/** Returns the matches of a global pattern. `matchAll` copies its pattern, which costs more than a short text. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match)
  return matches
}
