import { isStopWord } from '../text/stop-words'
import { tokensOf } from '../text/words'

// What the words of a turn say about the state of the work. They only choose what to quote.

const SMALL_TALK = new Set(
  `yes yeah yep yup ok okay sure fine good great nice cool perfect awesome thanks thank thx ty cheers welcome
  go ahead continue proceed carry keep going try looks sounds lgtm right got pls bye night see let lets stop
  stopping pause leave wrap call day done enough today tonight tomorrow later morning monday pick gotta need run
  problem glad help happy anytime know anything now that thats`.split(/\s+/),
)
const LEFT_OPEN =
  /\b(?:still (?:fail|red|broken|need|to do|open|missing|ha(?:s|ve) to)|not (?:yet|done|finished|working|implemented|started)|(?:have|has|did)(?:n['’]t| not) (?:yet|finish|start|g[eo]t|been|fix|done|run|writ|add|updat)|unfinished|half[- ]?(?:done|way)|left to do|(?<!nothing )remain(?:s|ing)(?::| to| work| steps?| are| is)|what(?:['’]s| is) left|next steps? (?:is|are|would)|(?:pick|take) (?:it|this|that) (?:back )?up|(?:continue|finish|resume)\b[^.\n]{0,30}\b(?:tomorrow|later|monday|next (?:time|week))|work in progress|wip)/i
/** A heading or label with what is left under it. */
const LEFT_HEADING =
  /^[\s#*_-]*(?:remaining(?: \w+)?|still (?:to do|open)|left(?: to do)?|to[- ]?dos?|not done(?: yet)?|outstanding|pending|blocked)[*_]*(?::|$)/im
const PASSING =
  /\b(?:tests?|suite|build|checks?|all(?: \d+)?|everything)(?: \w+){0,2} (?:pass(?:es|ed|ing)?|green|succeeds)\b/i
const FAILING = /(?<!\b(?:0|no) )\b(?:fail\w*|red|broken|except)\b|n['’]t pass|not pass/i
const ONLY_LOOKS =
  /^\$ (?:cd \S+ && )?(?:ls|cat|head|tail|grep|rg|find|which|sed -n|wc|stat|cd|echo|tree|git (?:status|diff|log|show|grep))\b(?!.*&&)/
const CHECKS = /^\$ .*(?:test|spec\b|check|lint|build|mocha|jest|tsc\b|\bmake\b|clippy|mypy|\bvet\b)/

/** Returns whether a turn says more than "yes", "go on" or "thanks". */
export function hasSubstance(text: string): boolean {
  return (
    text.length > 200 ||
    tokensOf(text.toLowerCase()).some((word) => !SMALL_TALK.has(word) && !isStopWord(word))
  )
}

export function saysUnfinished(text: string): boolean {
  return LEFT_OPEN.test(text) || LEFT_HEADING.test(text)
}

export function saysAllPasses(text: string): boolean {
  return PASSING.test(text) && !FAILING.test(text)
}

/** Returns whether a failed command was only a look around, which nobody needs to fix. */
export function onlyLooked(error: string): boolean {
  return ONLY_LOOKS.test(error)
}

/** Returns whether a failed command was a test or a build, which matters until it passes. */
export function isCheck(error: string): boolean {
  return CHECKS.test(error)
}
