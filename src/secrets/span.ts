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

/** A quoted string, or what runs up to the next space, less the punctuation of the sentence around it. */
export type Value = { text: string; start: number; end: number; quoted: boolean }

const QUOTED = /(\\?["'`]|\*\*|[“„«「‘])((?:(?!\1)[^\n”“»」’]){1,256})(?:\1|[”“»」’])/y
/** Scripts that are written without spaces end a value by starting. */
const BARE = /[^\s"'`\\\u2010-\u206f\u2e80-\ud7ff\uff00-\uffef]{1,512}/y

/** What follows a value in a connection string or a query. */
const NEXT_SETTING = /[&;,]\w{1,40}=.*|;[A-Z][a-z]+$/

/** Returns the value that starts at an offset, if any does. */
export function valueAt(text: string, start: number): Value | undefined {
  QUOTED.lastIndex = start
  const [, mark, quoted] = QUOTED.exec(text) ?? []
  if (mark && quoted)
    return {
      text: quoted,
      start: start + mark.length,
      end: start + mark.length + quoted.length,
      quoted: true,
    }
  BARE.lastIndex = start
  const bare = BARE.exec(text)?.[0]
    .replace(NEXT_SETTING, '')
    .replace(/[.,;:)?]{1,4}$/, '')
  return bare ? { text: bare, start, end: start + bare.length, quoted: false } : undefined
}

/** Returns the span of the value after each match, where `accepts` takes it for a credential. */
export function valuesAfter(
  matches: readonly RegExpExecArray[],
  rule: string,
  accepts: (value: Value, match: RegExpExecArray) => boolean,
): Span[] {
  return matches.flatMap((match) => {
    const value = valueAt(match.input, match.index + match[0].length)
    return value && accepts(value, match) ? { start: value.start, end: value.end, rule } : []
  })
}

/** Returns spans that were found in a part of a text, as spans of the whole. */
export function movedBy(offset: number, spans: readonly Span[]): Span[] {
  return spans.map(({ start, end, rule }) => ({ start: offset + start, end: offset + end, rule }))
}
