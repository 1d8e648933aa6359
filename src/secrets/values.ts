/** `${VAR}`, `$VAR`, `%s`, `%VAR%`, `{{ x }}`, `<x>`, `[x]`, `***` and `…` stand in for a value. */
const TEMPLATE =
  /^\$[A-Z_][A-Z_\d]*$|^\$[a-z_][a-zA-Z_:]*$|^\$\d$|[$#%][{(]|\{\{|^%\w*%?$|%[sdv]$|^\{.*\}$|^<|^\[|\*{3}|\.{3}|[…•]/
const FILLER =
  /example|placeholder|redacted|change[-_]?(?:me|this|it)|replace[-_]?(?:me|this|with)|dummy|x{5}|0{24}|^foobar/i
const STAND_IN_WORDS = new Set(
  `a access admin api app auth bad bar baz bearer client correct database db default empty enter fake false foo
  foobar goes here hidden in incorrect insert invalid key masked mock my name new nil none not null old omitted
  optional other pass passphrase passwd password pw pwd real required root sample secret secure set some string
  strong super tbd test testing the this todo token true undefined unset user username valid value wrong xxx your
  postgres mysql guest`.split(/\s+/),
)
const STAND_IN_RUN =
  /^(?:my|your|some|the|new|old|test|wrong|user|db|super|top)+(?:password|passwd|pass|secret|token|key)$/

function wordsOf(value: string): string[] {
  return value.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []
}

/** Returns whether a value only shows where a credential would go. */
export function isPlaceholder(value: string): boolean {
  if (TEMPLATE.test(value) || FILLER.test(value) || new Set(value).size <= 2) return true
  if (/^(?:your|my)[-_ ]|[-_ ]here$/i.test(value) || STAND_IN_RUN.test(value.toLowerCase())) return true
  return /^[a-z_ .-]+$/i.test(value) && wordsOf(value).every((word) => STAND_IN_WORDS.has(word.toLowerCase()))
}

/** Returns whether a value looks generated. Names have long runs of one case; random text keeps switching. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /\s/.test(value)) return false
  if (/^[\da-f-]{16,}$/i.test(value)) return /\d/.test(value) && /[a-f]/i.test(value)
  const words = wordsOf(value)
  return words.length >= 5 && words.join('').length / words.length < 3.6
}
