import { HARMLESS_KEY, type Label } from './labels'
import { lead, matchesIn, type Scan } from './scan'
import { type Span, type Value, valueAt, valuesAfter } from './span'
import { isLiteral, looksIssued, looksMadeOfWords, looksMixed } from './values'

const IS_ENGLISH = /^(?:pass(?:word|wd|phrase|code)?|pwd?|psk|secret|token|key|credentials?)$/i

const WORD = String.raw`[\p{L}\p{M}\p{N}@.'’-]{0,39}[\p{L}\p{M}\p{N}]`
const SIGN = String.raw`(?:\*\*)? ?(?:[:：=]|[-–—→] |[-=]> )(?:\*\*)?[ \t]{0,8}(?:\r?\n)?`
const IS = `(?:['’]s| (?:is|was|are|should be|will be|becomes|to|as)(?: (?:now|still|just|actually))?(?: (?:set|changed|reset) to)?):? `
/** In English, only words such as "for the staging box" may come between: "password reset is…" is about something else. */
const ENGLISH_LINK = new RegExp(
  `(?: \\(${WORD}\\)| (?:for|of|on|to|in|at|from|I|we|they|you|that|which)(?: ${WORD}){1,6}?)?(?:${SIGN}|${IS})`,
  'uy',
)
const OTHER_LINK = new RegExp(
  `(?: ${WORD}){0,6}?(?:${SIGN}| (?:ist|lautet|est|es|é|è|is|är|er|on|to|je|este|là|adalah|это|هي|هو):? )|[ ]?(?:[就还]?是|[改设設]?置?[为為成]|は|を|는|은|คือ)[:：、]? ?`,
  'uy',
)
const CLAUSE_END = /^(?:[.,;!](?:\s|$)|[ \t]*(?:\r?\n|$)|[，。])/

const LOGIN = lead(
  ['cred', 'log', 'sign'],
  /(?:cred(?:ential)?s|log ?in|sign in)(?: for \w{1,32})?(?: is| are| as| with|:) [\w.@-]{1,64}(?::| ?\/ ?)/iy,
)
const PIN = lead(['pin'], /\b(?:PIN|pin code)(?: (?:for|of|on)(?: \w{1,32}){1,4})?(?: is|:) /y)
const SAID_BEFORE =
  /(?<![^\s"'`])([^\s"'`]{6,128})["'`]? (?:is|as) (?:the|my|our|your|its|a)(?: \w{1,32}){0,2} $/

/** Returns the credentials that a sentence or a label gives, in any of some twenty languages. */
export function findSpokenSecrets(scan: Scan, labels: readonly Label[]): Span[] {
  const { text } = scan
  return [
    ...labels.flatMap((label) => findByLabel(text, label)),
    ...valuesAfter(
      matchesIn(scan, LOGIN),
      'password',
      ({ text }) => looksMixed(text) || looksMadeOfWords(text, 3),
    ),
    ...valuesAfter(matchesIn(scan, PIN), 'password', ({ text }) => /^\d{4,12}$/.test(text)),
  ]
}

function findByLabel(text: string, label: Label): Span[] {
  const { word, start, end } = label
  const isInWord =
    /^(?:pass|pw|key)$/.test(word) &&
    /[a-z]/i.test(text.charAt(start - 1)) &&
    !text.startsWith('api', start - 3)
  // Most labels are names in code, which a bracket or a comma follows.
  if (isInWord || (!label.isPassword && /[(),;.[\]"-]/.test(text.charAt(end)))) return []

  const isEnglish = IS_ENGLISH.test(word)
  const pattern = isEnglish ? ENGLISH_LINK : OTHER_LINK
  pattern.lastIndex = end
  const bareLink = text.charAt(end) === ' ' ? ' ' : /\w$/.test(word) ? undefined : ''
  for (const link of [pattern.exec(text)?.[0], bareLink]) {
    const value = link === undefined ? undefined : valueAt(text, end + link.length)
    if (link === undefined || !value || value.text.length < 6) continue
    const name = text.slice(Math.max(0, start - 16), end)
    const said = { name, link, value, after: text.slice(value.end, value.end + 8), isEnglish }
    if (label.isPassword ? isPassword(said) : isKey(said))
      return [{ start: value.start, end: value.end, rule: label.isPassword ? 'password' : 'assigned-secret' }]
  }
  return word.toLowerCase() === 'password' ? findSaidBefore(text, start) : []
}

/** `name` is the label with a little of what leads up to it. */
type Said = { name: string; link: string; value: Value; after: string; isEnglish: boolean }

function isPassword(said: Said): boolean {
  const { name, link, value } = said
  const { text, quoted } = value
  if (!quoted && isVariable(said)) return false
  // Tests pass far more often than "pass" is a password, unless it opens a phrase: "user ann, pass …".
  if (/(?<![_.-])pass$/i.test(name) && !quoted && !/(?:, |\/ |\band |\n|^)pass$/i.test(name)) return false
  if (looksMixed(text) || looksIssued(text)) return true
  if (link.trim() === '') return !text.includes(' ') && looksMadeOfWords(text, 3)
  if (/^\d{6,20}$/.test(text)) return isLiteral(text)
  return looksMadeOfWords(text, mayBeOneWord(said) ? 1 : 3)
}

/** `password = hashed2` and `password: hashed2,` are code; `Uid=sa;Pwd=hashed2;` is not. */
function isVariable({ name, link, value, after, isEnglish }: Said): boolean {
  if (!isEnglish || !/^ ?[:=]/.test(link) || !/^\w+$/.test(value.text) || /;\s*\w+$/.test(name)) return false
  return link === ' = ' || /^(?:[;)]|,\s*$|,\r?\n|, \w+[:=]| \})/.test(after)
}

/** A lone word is told from a description only in English, after a sign, or when its script is not the label's. */
function mayBeOneWord({ name, link, value, after, isEnglish }: Said): boolean {
  if (value.quoted) return !value.text.includes(' ') || /phrase$/i.test(name)
  if (!/^[a-z]/.test(value.text) || / (?:to|as|are) $/.test(link)) return false
  const isClear = isEnglish || /[:：=]/.test(link) || !/[a-z]/i.test(name.slice(-3) + link)
  return isClear && (link === '=' || CLAUSE_END.test(after))
}

function isKey({ name, link, value: { text } }: Said): boolean {
  if (HARMLESS_KEY.test(name)) return false
  if (/secret$/i.test(name) && / is $/.test(link) && (looksMixed(text) || looksMadeOfWords(text, 3)))
    return true
  if (text.length < 20 || !looksIssued(text)) return false
  if (
    !/key$/i.test(name) ||
    /(?:api|access|secret|license|auth) ?key$|-key$/i.test(name) ||
    name.endsWith('_KEY')
  )
    return true
  // Any other key is as often a record's, and hex after it a hash.
  return link !== ' ' && /^[\w+/=-]+$/.test(text) && [/[a-z]/, /[G-Z]/, /\d/].every((kind) => kind.test(text))
}

/** "Use … as the password". */
function findSaidBefore(text: string, labelStart: number): Span[] {
  const from = Math.max(0, labelStart - 160)
  const match = SAID_BEFORE.exec(text.slice(from, labelStart))
  const value = match?.[1] ?? ''
  if (!match || !(looksMixed(value) || looksMadeOfWords(value, 3))) return []
  return [{ start: from + match.index, end: from + match.index + value.length, rule: 'password' }]
}
