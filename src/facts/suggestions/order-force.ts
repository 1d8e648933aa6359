import type { PhraseList } from '../../text/phrase-lists'
import { clausesOf, ownWords } from './order-clauses'
import * as signs from './order-signs'

/** How a sentence binds later work: `firm` says that it lasts, `plain` may not, and `lift` takes an order back. */
export type Force = 'firm' | 'plain' | 'lift'

/** This bounds the work of every pattern too, so a turn takes time in proportion to its length. */
export const LONGEST_ORDER = 400

/** What each sign adds to the weight of a clause, and the weight that each force takes. */
const WEIGHT = {
  rules: 3,
  forbids: 2,
  directs: 1,
  general: 1,
  names: 0.5,
  recurs: 2,
  every: 1,
  work: 1,
  argues: 0.5,
  points: -1.5,
}
const FROM_AROUND = { teaches: 1, accepts: 1, promises: 2 }
const NEEDED = { firm: 2.5, firmWithSupport: 3, plain: 2 }

/** A line that a program wrote: it opens with a time, a tag or a level. */
const LOG_LINE =
  /^(?:[[<{}$]|\*\* |\*\w.*\*$|at \S+ \(|\d{2,4}[-:/]\d|(?:\w*(?:[Ee]rror|Exception)|warning|fatal|hint|remote)(?:\[\w+\])?:)|\b(?:WARN|WARNING|FATAL|PANIC|ERROR|ERR|INFO|DEBUG|FAIL)\b[\]:! ]|\w:\d+:\d+/
const ONLY_SOUNDS_A_QUESTION =
  /(?<!how |why |what )\b(?:can|could|would|will) (?:you|we) (?!tell|explain|suggest|recommend)|^how many times|, (?:ok|okay|got it|understood|yeah|alright|deal)$/
const FOR_NOW =
  /\b(?:for now|yet|(?<!just |only )(?:this time|this once|(?<!from |starting )today|(?:for|in) this (?:one|task|pr|change|fix|ticket|session))|tonight|right now|for the moment)\b/
const ASKS = /^(?:why|what|which|where|who|how(?! many times)|did|is|are|does)\b(?!ever)/
const IS_AT_HAND = /^(?:this|these|those|that one|which|it) /
const NEGATIVE =
  /\b(?:never|not|no|nobody|nothing|stop|quit|avoid|refrain|off[- ]limits|hands off|banned|forbidden|prohibited)\b/
/** A clause that only says when or where, and so lends its reach to the others: "whenever you add a route". */
const SETS_THE_SCENE =
  /^(?:like |i mean |not |here )?(?:if|when\w*|where\w*|whichever|once|before|after|while|every\w*|each|any\w*|always|never|ever|in|on|for|by|as|across|generally|regardless|no matter|full stop|period)\b/

/** Returns how a sentence binds later work, if it does. `support` is the weight of what was said around it. */
export function forceOf(sentence: string, isChat: boolean, support: number = 0): Force | undefined {
  if (sentence.length > LONGEST_ORDER || LOG_LINE.test(sentence)) return undefined
  const words = ownWords(sentence)
  if ((sentence.endsWith('?') || ASKS.test(words)) && !ONLY_SOUNDS_A_QUESTION.test(words)) return undefined
  const clauses = clausesOf(words)
  const saysItLasts = signs.LASTS_BY_PLACE.test(words) || clauses.some((clause) => signs.LASTS.test(clause))
  if (FOR_NOW.test(words) && !saysItLasts) return undefined
  if (signs.LIFTS.test(words)) return 'lift'
  if (saysItLasts) return 'firm'
  // In a specification or a paste, "must" and "don't" are about that one task.
  if (!isChat)
    return clauses.some((each) => /^(?:always|never) /.test(each) && signs.COMMANDS.test(each))
      ? 'firm'
      : undefined

  const isOfTheProduct = signs.OF_THE_PRODUCT.test(words) && !/\b(?:you|always|never)\b/.test(words)
  if (isOfTheProduct && !clauses.some((clause) => signs.FORBIDS.test(clause) || signs.RULES.test(clause)))
    return undefined
  const scenes = clauses.filter((clause) => SETS_THE_SCENE.test(clause) && !signs.REPORTS.test(clause))
  const isMotto = signs.MOTTO.test(words)
  const own = Math.max(isMotto ? WEIGHT.forbids : 0, ...clauses.map((clause) => weigh(clause, scenes, words)))
  if (own >= NEEDED.firm || own + support >= NEEDED.firmWithSupport) return 'firm'
  const argues = signs.ARGUES.test(words) ? WEIGHT.argues : 0
  const weight = Math.max(own, hintsIn(words, clauses), generality(words, clauses))
  return weight > 0 && weight + support + argues >= NEEDED.plain ? 'plain' : undefined
}

/** Returns the weight that the rest of a turn, and the assistant's reply to it, lend to its sentences. */
export function supportFor(turn: string, reply: string): number {
  const teaches = signs.TEACHES.test(ownWords(turn))
  const fromReply = promises(reply) ? FROM_AROUND.promises : accepts(reply) ? FROM_AROUND.accepts : 0
  return Math.max(fromReply, teaches ? FROM_AROUND.teaches : 0)
}

/** Returns whether the assistant says how it will behave in later work. */
export function promises(reply: string): boolean {
  const words = reply.length <= LONGEST_ORDER ? ownWords(reply) : ''
  return signs.PROMISES.test(words) || signs.ONLY_ACCEPTS.test(words)
}

/** Returns whether a reply could lend any support. */
export function acknowledges(reply: string): boolean {
  return promises(reply) || accepts(reply)
}

/** A long reply that opens with "Got it" goes on to do a task. */
function accepts(reply: string): boolean {
  return reply.length <= LONGEST_ORDER / 2 && signs.ACCEPTS.test(ownWords(reply))
}

/** Returns whether some words could be an order at all: they are no question, report, plan or farewell. */
export function couldBind(text: string): boolean {
  const words = ownWords(text)
  return (
    !text.endsWith('?') && ![ASKS, FOR_NOW, signs.REPORTS, signs.TAKES_LEAVE].some((sign) => sign.test(words))
  )
}

/** Returns whether an order says not to do something. */
export function forbids(sentence: string): boolean {
  return NEGATIVE.test(ownWords(sentence))
}

function weigh(clause: string, scenes: readonly string[], sentence: string): number {
  if (signs.REPORTS.test(clause)) return 0
  if (signs.RULES.test(clause))
    return IS_AT_HAND.test(clause) || signs.REPORTS.test(sentence) ? WEIGHT.directs : WEIGHT.rules
  const reaches = (sign: PhraseList): boolean => [clause, ...scenes].some((each) => sign.test(each))
  const recurs = reaches(signs.RECURS)
  const direction = directionOf(clause, recurs)
  if (direction === 0) return 0
  const points = signs.POINTS.test(clause) && (!recurs || /^(?:make sure )?the /.test(clause))
  return (
    direction +
    (recurs ? WEIGHT.recurs : reaches(signs.EVERY) ? WEIGHT.every : 0) +
    (direction < WEIGHT.forbids && signs.OF_WORK.test(clause) ? WEIGHT.work : 0) +
    (points ? WEIGHT.points : 0)
  )
}

/** No grammar covers every way to put a rule, so a sentence that is not about today counts by its words alone. */
function hintsIn(words: string, clauses: readonly string[]): number {
  if ([signs.OF_TODAY, signs.REPORTS, signs.TAKES_LEAVE].some((sign) => sign.test(words))) return 0
  const count = (lists: readonly PhraseList[]): number =>
    lists.filter((list) => clauses.some((clause) => list.test(clause))).length
  const hints = count(signs.HINTS)
  return hints > 0 ? hints + count(signs.TOPICS) : 0
}

/** A sentence that speaks of a whole kind in the present tense may be a rule, whatever its verb. */
function generality(words: string, clauses: readonly string[]): number {
  const [first] = clauses
  if (!first || signs.PARTICULAR.test(first) || signs.COMMANDS.test(first) || !couldBind(words)) return 0
  return WEIGHT.general + (clauses.some((clause) => signs.OF_US.test(clause)) ? WEIGHT.general : 0)
}

/** Returns whether a sentence only bounds a task that the turn has just set: "Widen it. Don't touch the footer." */
export function boundsTask(sentence: string, turn: string): boolean {
  const limit = clausesOf(ownWords(sentence)).find((clause) => signs.SPARES_ONE_THING.test(clause))
  const clauses = limit ? clausesOf(ownWords(turn)) : []
  const setsTask = (clause: string): boolean =>
    (signs.COMMANDS.test(clause) || signs.PRESCRIBES.test(clause)) && !NEGATIVE.test(clause)
  return clauses.slice(0, Math.max(0, clauses.indexOf(limit ?? ''))).some(setsTask)
}

/** Returns how plainly a clause directs someone. */
function directionOf(clause: string, recurs: boolean): number {
  if (signs.FORBIDS.test(clause)) return WEIGHT.forbids
  const isOfAKind = signs.OF_A_KIND.test(clause)
  if (signs.PRESCRIBES.test(clause) || (isOfAKind && signs.CUSTOM.test(clause)))
    return WEIGHT.directs + (isOfAKind ? WEIGHT.names : 0)
  // "Rename every file" is a task, so a mere command has to recur.
  if (signs.COMMANDS.test(clause)) return recurs ? WEIGHT.directs : 0
  return isOfAKind || (signs.IS_FRAGMENT.test(clause) && !SETS_THE_SCENE.test(clause)) ? WEIGHT.names : 0
}
