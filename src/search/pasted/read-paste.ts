import { stripVTControlCharacters } from 'node:util'
import type { Frame } from './frames'
import { FUNCTION_ABOVE, readFrame, withoutPlace } from './frames'

/** What matters in a pasted trace or log. */
export type Paste = {
  /** What went wrong, likeliest cause first, without what differs from run to run. */
  messages: string[]
  /** Innermost first. */
  frames: Frame[]
  /** The lines that those came from, in order. */
  lines: string[]
}

const MOST_MESSAGES = 3
const MOST_FRAMES = 30
const LONGEST_LINE = 500

/** A line of a stack, which has no message even if it names no file. */
const STACK_LINE =
  /^\s*(?:at\s|from \S+:\d|File "|#\d+ |\d+: |\.\.\. \d+ more|\/\S+:\d+ \+0x|[\w$./<]*@\S+:\d)/
/** How programs mark an error, as against how people speak of one. */
const MARKED =
  /\w(?:Error|Exception)\b\S*(?::|$)|\((?:\w+::)*\w*Error\)$|\b(?:ERROR|FATAL|PANIC|CRITICAL|SEVERE|FAIL(?:ED)?|ERR!?|E[A-Z]{4,}:)(?!\w)|\b(?:[Ee]rror|[Ff]atal|panic)(?: TS\d+|\[\w+\])?:|panicked at|[Aa]ssertion.*failed|level"?[=:]"?(?:error|fatal)/
const TROUBLE =
  /\b(?:error|fail\w*|cannot|can't|could not|unable|denied|refused|invalid|not found|timed out|warn\w*)\b/i
const TIME =
  /\b\d{4}[-/]\d\d[-/]\d\d(?:[T ][\d:.,]+(?:Z|[+-][\d:]+)?)?|\b(?:\d\d? \w{3} \d{4} |\w{3} +\d\d? )?\d\d:\d\d:\d\d[.,\d]*/
const NOISE = new RegExp(
  [
    TIME.source,
    /\b(?:ERROR|FATAL|CRITICAL|SEVERE|WARN(?:ING)?|INFO|DEBUG|Uncaught|Unhandled|Caused by)\b:?/.source,
    /(?:Exception in )?thread ['"][^'"]*['"](?: \(\d+\))?(?: panicked at)?/.source,
    /\b\w+:\/\/\S+|(?<![\w.])(?:[A-Z]:)?[/\\][\w.@-]+[/\\]\S+|\b0x[\da-f]+|\b[\da-f-]{16,}\b|\b\d+(?:[.:]\d+)+\b/
      .source,
    /\b(?:[a-z]\w*\.)+(?=[A-Z]\w*(?:Error|Exception))|\b(?:level|time|ts|timestamp|pid|msg|message|stack)"?[=:]"?(?:error|fatal)?/
      .source,
  ].join('|'),
  'g',
)

/** Returns the messages and frames of a trace or log, or undefined if the text is a person's own. */
export function readPaste(text: string): Paste | undefined {
  const all = stripVTControlCharacters(text)
    // A log in JSON has its stack on one line.
    .split(/\r?\n|\\n(?=\s+at |\\t|\s+File )/)
    .map((line) => line.slice(0, LONGEST_LINE).trimEnd())
  const placed = all.flatMap((line, at) => {
    const isOutput = STACK_LINE.test(line) || MARKED.test(line) || /^\s*(?:--> )?\S+:\d/.test(line)
    const frame = isOutput ? readFrame(line, all[at - 1]) : undefined
    return frame ? [{ at, frame }] : []
  })
  const said = [...all.keys()].filter((at) => !STACK_LINE.test(all[at] ?? ''))
  const matching = (sign: RegExp): number[] => said.filter((at) => sign.test(all[at] ?? ''))
  const marked = matching(MARKED)
  const hasStack = all.length > 1 && (placed.length > 0 || all.some((line) => /^\s+at\s/.test(line)))
  if (marked.length === 0 && !hasStack && matching(TIME).length < 2) return undefined

  // Python ends with the error, and Java with its first cause.
  const endsWithIt = /^Traceback |^\s*File "/m.test(text)
  // Rust gives a panic's message on the line after.
  const chosen = (marked.length > 0 ? marked : matching(TROUBLE)).map((at) =>
    /panicked at \S+:$/.test(all[at] ?? '') ? at + 1 : at,
  )
  const ordered = endsWithIt || /^Caused by/m.test(text) ? chosen.reverse() : chosen
  const messages = firstOfEach(ordered.length > 0 ? ordered : said.slice(0, 1), (at) =>
    messageOf(all[at] ?? '').replace(/\d+/g, ''),
  ).slice(0, MOST_MESSAGES)
  const frames = firstOfEach(
    endsWithIt ? placed.reverse() : placed,
    ({ frame }) => `${frame.path}:${frame.line}`,
  ).slice(0, MOST_FRAMES)
  const kept = new Set([
    ...messages,
    ...frames.flatMap(({ at }) => (FUNCTION_ABOVE.test(all[at - 1] ?? '') ? [at - 1, at] : [at])),
  ])
  return {
    messages: messages.map((at) => messageOf(all[at] ?? '')),
    frames: frames.map(({ frame }) => frame),
    lines: all.filter((_, at) => kept.has(at)),
  }
}

/** Returns a paste cut down to at most `room` characters that read the same, or undefined if it is not one. */
export function condense(text: string, room: number): string | undefined {
  const lines = readPaste(text)?.lines
  if (!lines?.length) return undefined
  const outermost = (): number => {
    const isFrame = (line: string): boolean => STACK_LINE.test(line)
    return /^\s*File "/m.test(text) ? lines.findIndex(isFrame) : lines.findLastIndex(isFrame)
  }
  while (lines.join('\n').length > room) lines.splice(outermost(), 1)
  return lines.join('\n').toWellFormed()
}

function messageOf(line: string): string {
  return withoutPlace(line)
    .replace(NOISE, ' ')
    .replace(/^(?:\s*\[[^\]]*\])+|^\W+/, '')
    .replace(/\s+/g, ' ')
    .trim()
}

/** Those with an empty key are left out too. */
function firstOfEach<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const first = new Map<string, Item>()
  for (const item of items) {
    const key = keyOf(item)
    if (key && !first.has(key)) first.set(key, item)
  }
  return [...first.values()]
}
