import {
  AUXILIARIES,
  COPULAS,
  DETERMINERS,
  FILLERS,
  NEGATIONS,
  PREPOSITIONS,
  PRONOUNS,
  stemOf,
  tradeOf,
} from './vocabulary'

export type Token = {
  /** In lower case. */
  text: string
  stem: string
  /** A `name` is capitalised, looks like code or is a known tool; `grammar` carries no meaning of its own. */
  shape: 'grammar' | 'word' | 'name' | 'number'
  /** What a number measures, such as `time`, if it has a unit. */
  measure?: string
}

const TOKEN =
  /(?:\.{0,2}\/|[.~$€£@#-]{1,2})?[\p{L}\p{N}_]+(?:(?:[./@'+-]|:\/\/|::|[:,](?=\d))[\p{L}\p{N}_]+)*[+#%]{0,2}|[=:,]/gu
const GRAMMAR = new Set(
  [
    DETERMINERS,
    PRONOUNS,
    COPULAS,
    AUXILIARIES,
    PREPOSITIONS,
    NEGATIONS,
    FILLERS,
    [':', ',', 'when', 'while', 'unless', 'where', 'who'],
  ].flatMap((set) => [...set]),
)
const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ')
const UNITS: readonly (readonly [RegExp, string, number])[] = [
  [/^(ms|millis(econds?)?)$/, 'time', 0.001],
  [/^(s|secs?|seconds?)$/, 'time', 1],
  [/^(m|mins?|minutes?)$/, 'time', 60],
  [/^(h|hrs?|hours?)$/, 'time', 3600],
  [/^(d|days?)$/, 'time', 86_400],
  [/^(w|weeks?)$/, 'time', 604_800],
  [/^months?$/, 'time', 2_592_000],
  [/^years?$/, 'time', 31_536_000],
  [/^(b|bytes?)$/, 'size', 1],
  [/^ki?b$/, 'size', 2 ** 10],
  [/^mi?b$/, 'size', 2 ** 20],
  [/^gi?b$/, 'size', 2 ** 30],
  [/^ti?b$/, 'size', 2 ** 40],
  [/^(%|percent)$/, 'share', 1],
  [/^(px|pixels?)$/, 'pixels', 1],
]

/** Returns the words of a clause. A number and its unit are one token, so "60s" equals "1 minute". */
export function tokenize(clause: string): Token[] {
  const tokens: Token[] = []
  for (const written of clause
    .replace(
      /\b(?:once an?|(every)|(?<=(?:for|after|in|is|to) )an?) (?=(?:second|minute|hour|day|week|month|year)\b)/gi,
      '$1 1 ',
    )
    .match(TOKEN) ?? []) {
    const text = written.toLowerCase().replace(/'s$/, '')
    const last = tokens.at(-1)
    const measured = last?.shape === 'number' && !last.measure ? quantity(last.text, text) : undefined
    if (measured) tokens[tokens.length - 1] = measured
    else tokens.push(numberIn(text) ?? wordIn(text, written, tokens.length === 0))
  }
  return tokens
}

function quantity(amount: string, unit: string): Token | undefined {
  const [, measure, size = 1] = UNITS.find(([name]) => name.test(unit)) ?? []
  const total = Number(amount) * size
  if (!measure || Number.isNaN(total)) return undefined
  return { text: amount + unit, stem: `${total} ${measure}`, shape: 'number', measure }
}

function numberIn(word: string): Token | undefined {
  const text = NUMBER_WORDS.includes(word) ? String(NUMBER_WORDS.indexOf(word)) : word
  const [, amount, unit = ''] = /^[v$€£-]?(\d[\d.,:-]*)([a-z]{0,7}|%|\+)$/.exec(text) ?? []
  if (!amount) return undefined
  const plain = text.replaceAll(',', '')
  return quantity(amount.replaceAll(',', ''), unit) ?? { text: plain, stem: plain, shape: 'number' }
}

function wordIn(text: string, written: string, isFirst: boolean): Token {
  const isCapitalised = /\p{Lu}/u.test(isFirst ? written.slice(1) : written)
  const isShouted = /^(NOT|NEVER|ALWAYS|MUST|ONLY|DO|I)$/.test(written)
  if (GRAMMAR.has(text) && (!isCapitalised || isShouted)) return { text, stem: text, shape: 'grammar' }
  const isCode = /[^\p{L}'-]/u.test(text) || text.startsWith('-')
  const stem = isCode ? text : stemOf(text)
  return { text, stem, shape: isCapitalised || isCode || tradeOf(stem) !== undefined ? 'name' : 'word' }
}

/** Returns the stems of the tokens that carry meaning. */
export function stemsOf(tokens: readonly Token[]): string[] {
  return [...new Set(tokens.filter(({ shape }) => shape !== 'grammar').map(({ stem }) => stem))]
}
