import { clausesOf, ownWords } from './order-clauses'
import {
  COMMAND,
  GENERAL,
  LASTING,
  LASTING_SENTENCE,
  LIFT,
  MOTTO,
  OCCASION,
  OCCASION_AND_COMMAND,
  PLAIN,
  REACH,
} from './order-forms'
import { statesRule } from './order-statements'

/** How a sentence binds later work: `firm` says that it lasts, `plain` may not, and `lift` takes an order back. */
export type Force = 'firm' | 'plain' | 'lift'

/** This bounds the work of every pattern too, so a turn takes time in proportion to its length. */
export const LONGEST_ORDER = 320

/** A line that a program wrote: it opens with a time, a tag or a level. */
const LOG_LINE =
  /^(?:[[<{$]|at \S+ \(|\d{2,4}[-:/]\d|(?:\w*(?:[Ee]rror|Exception)|warning|fatal|hint|remote)(?:\[\w+\])?:)|\b(?:WARN|WARNING|FATAL|PANIC|ERROR|ERR|INFO|DEBUG|FAIL)\b[\]:! ]|\w:\d+:\d+/
const ONLY_SOUNDS_A_QUESTION =
  /\b(?:can|could|would) you (?!tell|explain|suggest|recommend)|^how many times|, (?:ok|okay|got it|understood|yeah)$/
const FOR_NOW =
  /\b(?:for now|yet|this time|this once|(?<!from |starting )today|tonight|right now|for the moment|(?:for|in) this (?:one|task|pr|change|fix|ticket|session))\b/
/** What points at the task in hand: "don't change it", "don't write any code". */
const POINTS =
  /\b(?:it(?! if| when)|this|these|those|them|there|anything|any (?:code|files|changes|tools)|until|till)\b|^(?:\S+ ){1,4}that\b(?! you)/
const THIS_CASE = /\b(?:this|these|those)\b(?! (?:repo|project|codebase|team|package|machine))/
/** The marks of a bug report, a guess or a story, where "all" and "must" describe and do not bind. */
const DESCRIBES =
  /\b(?:was|were|these|those|used to|might|maybe|probably|seems?|apparently|currently|somehow|which is why|but (?:it|they|i get|i see|is|are)|instead i|hangs|crashes|crashed|broke|failing|failed|(?:answers|returns|gives) [45]\d\d)\b/
const FORBIDS =
  /\b(?:never|not|no|nobody|nothing|stop|quit|avoid|refrain|off[- ]limits|hands off|banned|forbidden|prohibited)\b/

/** Returns how a sentence binds later work, if it does. Outside a chat, it must say that it lasts. */
export function forceOf(sentence: string, isChat: boolean): Force | undefined {
  if (sentence.length > LONGEST_ORDER || LOG_LINE.test(sentence)) return undefined
  const words = ownWords(sentence)
  if (FOR_NOW.test(words) || (sentence.endsWith('?') && !ONLY_SOUNDS_A_QUESTION.test(words))) return undefined
  if (LIFT.test(words)) return 'lift'
  const clauses = clausesOf(words)
  if (LASTING_SENTENCE.test(words) || clauses.some((clause) => LASTING.test(clause))) return 'firm'
  if (!isChat) return undefined
  if (clauses.some(isGeneral) && !DESCRIBES.test(words)) return 'firm'
  const isPlain = clauses.some((clause) => PLAIN.test(clause) && !POINTS.test(clause))
  return isPlain || (MOTTO.test(words) && !POINTS.test(words)) ? 'plain' : undefined
}

/** Returns whether an order says not to do something. */
export function forbids(sentence: string): boolean {
  return FORBIDS.test(ownWords(sentence))
}

function isGeneral(clause: string, at: number, clauses: string[]): boolean {
  if (THIS_CASE.test(clause)) return false
  if (statesRule(clause) || GENERAL.test(clause) || OCCASION_AND_COMMAND.test(clause)) return true
  return COMMAND.test(clause) && (REACH.test(clause) || OCCASION.test(clauses[at - 1] ?? ''))
}
