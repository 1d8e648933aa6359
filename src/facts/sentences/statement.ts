import { readAnnouncement, splitClauses } from './changes'
import { findVerb } from './find-verb'
import { stemsOf, type Token, tokenize } from './tokens'
import {
  AUXILIARIES,
  COPULAS,
  NEGATIONS,
  ONE_SUBJECT,
  oppositeOf,
  PREPOSITIONS,
  SCOPE_OPENERS,
  SETTINGS,
  stemOf,
  VERBS,
  WHOLE,
} from './vocabulary'

/** One clause, read as "subject verb link value scope": "uploads | are kept | in | S3 | for guests". */
export type Statement = {
  /** Stems. Empty for "we", the project, or a command. */
  subject: string[]
  /** A stem; `be`; `become` for an announced change; or '' if the clause has no verb. */
  verb: string
  /** What joins the verb to its value, such as "in" or "a citizen of". */
  link: string
  value: Token[]
  /** Stems of the circumstances. */
  scope: string[]
  /** Stems of what it says is over. */
  dropped: string[]
  /** Every stem but the dropped ones. */
  words: string[]
  /** The subject has one value at a time. */
  isSetting: boolean
  isNegated: boolean
  /** It says that something changed. */
  isChange: boolean
  /** It tells of an event, which stays true. */
  isPast: boolean
  /** It lists several things, of which a correction may touch only one. */
  isList: boolean
  /** It says "also" or the like. */
  isAddition: boolean
  /** What limits or softens it, besides `scope`: "can be", "locally", "(tests only)". */
  hedges: string[]
}

/** Questions, plans, conditions and history say nothing about what holds today. */
const TENTATIVE =
  /\?$|^(?:If|if|Maybe|Previously|Originally|Until|TODO)\b|\b(?:might|may|could|would|will|maybe|perhaps|probably|consider(?:ing|ed)?|plan(?:s|ned|ning)? to|propos(?:ed|al)|wants? to|tried|used to be|(?<!(?:is|are|be) )used to|previously|originally)\b/
const ADDITION = /\b(?:also|as well|in addition|additionally|another|alongside|too$)/i
const HEDGE =
  /\b(?:can|should|must|sometimes|usually|often|typically|locally|remotely|temporarily|initially)\b|^(?:their|its|that)\b|\bthere$|\b(?:if|with|without|except|until)\b.*|\((?![^)]*\d)[^)]+\)/gi
/** Other ways to say what the rules know in one form. */
const PLAINER: readonly (readonly [RegExp, string])[] = [
  [/\bdefaults to\b/, 'default is'],
  [/\b(?:is|are) set to\b/, '='],
  [/^(?:we )?set (.+?) to /i, '$1 = '],
  [/\b(?:is|are|am) (not )?using\b/, 'does $1use'],
  [/\bat midnight\b/, 'at 00:00'],
  [/\bat noon\b/, 'at 12:00'],
]

/** Returns what a text claims about today, clause by clause. */
export function readStatements(text: string): Statement[] {
  return splitClauses(text).flatMap((clause) => {
    const { holds, dropped, changed } = readAnnouncement(clause)
    const isCondition = /^if\b|^\S+(?: \S+)?\?$/i.test(holds)
    if (TENTATIVE.test(holds) && !isCondition) return []
    const tokens = tokenize(
      PLAINER.reduce((plain, [wording, meaning]) => plain.replace(wording, meaning), holds),
    )
    // A condition, or a "Staging?", claims nothing, but it narrows the clauses beside it.
    const parts = isCondition ? fragment(tokens) : divide(tokens)
    const subject = stemsOf(parts.subject).filter((stem) => !WHOLE.has(stem))
    const value = parts.value.filter(
      ({ shape, text }) => (shape !== 'grammar' || parts.value.length === 1) && text !== 'nothing',
    )
    const scope = stemsOf(parts.scope)
    return {
      subject,
      verb: parts.verb,
      link: parts.link,
      value,
      scope,
      dropped: stemsOf(tokenize(dropped)),
      words: [
        ...new Set([...subject, parts.verb, ...stemsOf(tokenize(parts.link)), ...stemsOf(value), ...scope]),
      ],
      isSetting: isSetting(parts.subject) || tokens.some(({ text }) => text === '='),
      isNegated: tokens.some(({ text, shape }) => shape === 'grammar' && NEGATIONS.has(text)),
      isChange: changed && !isCondition,
      isPast: parts.isPast,
      isList: [...parts.subject, ...parts.value, ...parts.scope].some(({ text }) =>
        /^(and|or|,)$/.test(text),
      ),
      isAddition: ADDITION.test(holds),
      hedges: hedgesIn(holds),
    }
  })
}

function hedgesIn(clause: string): string[] {
  return (clause.match(HEDGE) ?? []).map((hedge) => hedge.toLowerCase())
}

type Parts = { subject: Token[]; verb: string; link: string; value: Token[]; scope: Token[]; isPast: boolean }

/** The head of "the retry limit for jobs" is "limit". */
function isSetting(subject: Token[]): boolean {
  const end = subject.findIndex(({ text }) => PREPOSITIONS.has(text))
  const phrase = end < 0 ? subject : subject.slice(0, end)
  const head = phrase.at(-1)
  if (!head) return false
  return (
    SETTINGS.has(head.stem) ||
    /^\w+_\w+$/.test(head.text) ||
    phrase.some(({ text }) => /^(default|m(ax|in)(imum)?)$/.test(text))
  )
}

function fragment(tokens: Token[]): Parts {
  return { subject: tokens, verb: '', link: '', value: [], scope: [], isPast: false }
}

function divide(tokens: Token[]): Parts {
  const start = findVerb(tokens)
  if (start < 0) return fragment(tokens)
  const subject = tokens.slice(0, start)
  const { verb, end } = readVerb(tokens, start)
  const isPast = /^(was|were|did|had)$|[^e]ed$/.test(tokens[start]?.text ?? '') && verb !== stemOf('decided')
  const rest = tokens.slice(end).filter(({ text }) => text !== 'only')
  const linkEnd = findLinkEnd(rest, verb === 'be' && !isSetting(subject))
  const link = rest
    .slice(0, linkEnd)
    .map(({ text }) => text)
    .filter((text) => !/^(an?|the)$/.test(text))
    .join(' ')
  const scopeStart = rest.findIndex(
    ({ text, shape }, at) => at > linkEnd && shape === 'grammar' && SCOPE_OPENERS.has(text),
  )
  const value = rest.slice(linkEnd, scopeStart < 0 ? undefined : scopeStart)
  return turnRound({
    subject,
    verb,
    link,
    value,
    scope: scopeStart < 0 ? [] : rest.slice(scopeStart),
    isPast,
  })
}

/** Reads past "must not be" to the verb that carries the meaning. */
function readVerb(tokens: Token[], start: number): { verb: string; end: number } {
  if (tokens[start]?.text === 'became') return { verb: 'become', end: start + 1 }
  let verb = ''
  for (let at = start; at < tokens.length; at++) {
    const { text, stem, shape } = tokens[at] as Token
    if (COPULAS.has(text) || text === ':') verb = 'be'
    else if (shape === 'grammar' && AUXILIARIES.has(text)) verb = stemOf(text)
    else if (!NEGATIONS.has(text) && !/^(always|only|still|currently)$/.test(text)) {
      const isParticiple =
        /^[a-z]+(?:ed|ing)$/.test(text) ||
        (VERBS.has(stem) && (stem !== stemOf(`${text}s`) || /^(run|read|set)$/.test(text)))
      const needsParticiple = verb === 'be' || verb === 'have'
      const isVerb = shape === 'word' && (!needsParticiple || (isParticiple && !oppositeOf(stem)))
      return isVerb ? { verb: stem, end: at + 1 } : { verb, end: at }
    }
  }
  return { verb, end: tokens.length }
}

/** Finds the end of "in", "in the region of", or after "is", of "part of" and "responsible for". */
function findLinkEnd(rest: Token[], mayBeAdjective: boolean): number {
  const isPreposition = (at: number): boolean =>
    rest[at]?.shape === 'grammar' && PREPOSITIONS.has(rest[at].text)
  // "Strict mode is on" and "is on in staging" end in a value.
  if (rest[0]?.text === 'on' && (rest.length === 1 || isPreposition(1))) return 0
  let at = rest[0]?.text === 'out' ? 1 : 0
  if (isPreposition(at)) at++
  const noun = /^(an?|the)$/.test(rest[at]?.text ?? '') ? at + 1 : at
  const token = rest[noun]
  if (token?.shape !== 'word' || oppositeOf(token.stem)) return at
  const joins =
    (noun > at && rest[noun + 1]?.text === 'of') || (mayBeAdjective && noun === 0 && isPreposition(1))
  return joins ? noun + 2 : at
}

/** Puts the thing described first: "Dana owns billing" is about billing, and "main is the default branch" about the branch. */
function turnRound(parts: Parts): Parts {
  const { subject, verb, link, value } = parts
  if (ONE_SUBJECT.has(verb) && link === '' && stemsOf(subject).length > 0)
    return { ...parts, subject: value, link: 'by', value: subject }
  if (verb === 'be' && link === '' && value[0]?.text === 'the' && isSetting(value) && !isSetting(subject))
    return { ...parts, subject: value, value: subject }
  const [count, ...counted] = subject
  // "Two approvals are required" gives a value for approvals.
  if (
    count?.shape === 'number' &&
    /^\d\d?$/.test(count.text) &&
    counted[0]?.shape === 'word' &&
    verb === 'be'
  )
    return { ...parts, subject: [...counted, ...value], value: [count] }
  return parts
}
