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

/** Returns whether a value is long and random enough to be a key that a service issued. */
export function looksIssued(value: string): boolean {
  return (
    /^[\w.~+/=%:|-]{16,}$/.test(value) &&
    (/\d/.test(value) || (/[a-z]/.test(value) && /[A-Z]/.test(value))) &&
    !/^0x[\da-f]{40}$|^pk_|^[.~]{0,2}\/[a-z]+\/|:\/\//i.test(value) &&
    !isPlaceholder(value) &&
    looksRandom(value)
  )
}

/** Returns whether a value is a password, given that it stands where only a password can. */
export function isLiteral(value: string): boolean {
  return (
    value.length >= 4 &&
    !isPlaceholder(value) &&
    !/^[-$%:@?]\w*$|^--|^[A-Z_]*(?:PASS|PW|SECRET)[A-Z_]*$/.test(value)
  )
}

/** Algorithms, amounts, versions, paths, addresses and code all mix letters with digits or signs. */
const TECHNICAL =
  /^(?:sha|md|utf|base|aes|rsa|argon|pbkdf|u?int|float|bytes|oauth|ipv|tls|ssl|x|ed|hs|rs|es|rfc|iso|cve|latin|scram-sha|hmac-sha)-?\d[\w.-]{0,10}$|^v?\d[\d.,:+-]*(?:[a-z]{0,5}|-[a-z-]+|bytes|chars)$|^[-/~.#@&*([{]|:\/\/|^[\w.+-]+@[\w-]+\.[a-z.]+$|^[a-z_$][\w$]*(?:(?:\.|->|::)[a-z_$][\w$]*)*(?:[([<]|(?:\.|->|::|\/)[a-z_$][\w$./-]*$)|^[a-z_-]+=/i

/** Returns whether a value mixes letters with digits or signs, as passwords do and words do not. */
export function looksMixed(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || isPlaceholder(value) || TECHNICAL.test(value)) return false
  // Letters alone are random when far more of them are capitals than in any camel-case name.
  if (/^[a-z]+$/i.test(value))
    return (
      value.length >= 10 && /[a-z]/.test(value) && value.replace(/[a-z]/g, '').length >= value.length * 0.3
    )
  return /\p{L}/u.test(value) && /\d|\w[!#%^&*@$+]+\w/.test(value)
}

/** What is said of a password, or of its field, in the place where the password itself could stand. */
const DESCRIBING = new Set(
  `a absent already always ambiguous an and anything argon argument array as at attribute auto bcrypt because before
  below between blank boolean broken buffer by case changes character characters checkbox chosen ciphertext cleartext
  column complex config constant correct current date different driven elsewhere end enough environment everywhere
  expires field file for forbidden forgotten format free from given hardcode hash here hidden identical important in
  incorrect input insecure inside integer irrelevant keychain known leak length local lowercase manager missing non
  not nothing nowhere number numeric object obsolete of off on one only opaque or out overwritten parameter per plain
  plaintext policy present private problem prompt protect public random read redundant reset same scrypt secret
  secure separate short shown simple single something somewhere stale standard stolen string strong subject temporary
  text the there time to too type undefined unique unknown unsafe up uppercase use user value varchar variable weak
  with within without written wrong`.split(/\s+/),
)
const DESCRIBING_END = /(?:ed|ing|[ai]ble|ive|ly|ory|ary|ous|ional|ical|less|ful|[ts]ion|ment|ient|ness|ity)$/

/** Returns whether a value is words that do not describe a password, such as `purple-otter-canyon`. */
export function looksMadeOfWords(value: string, fewest: number): boolean {
  if (value.length < 8 || !/^[A-Z]?[a-z]+(?:[- ][A-Z]?[a-z]+)*$/.test(value) || isPlaceholder(value))
    return false
  const words = value.toLowerCase().split(/[- ]/)
  if (words.length < fewest || /pass|secret|token|crypt|key/i.test(value)) return false
  const describing = words.filter((word) => DESCRIBING.has(word) || DESCRIBING_END.test(word))
  // One such word among several is chance, unless it is the grammar of "out-of-date".
  return describing.length * 3 <= words.length && !describing.some((word) => word.length <= 3)
}
