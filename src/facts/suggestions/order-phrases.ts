import { stemsOf } from '../../text/words'

/** How a sentence binds later work: `firm` says that it lasts, `plain` only forbids, and `lift` takes an order back. */
export type Force = 'firm' | 'plain' | 'lift'

export type OrderPhrase = {
  text: string
  force: Force
  forbids: boolean
  /** The stems that say what it is about. */
  subject: string[]
}

const LONGEST_ORDER = 320
/** A longer turn is a specification or a paste, whose "don't" is about that one task. */
const LONGEST_CHAT = 1200

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'), 'i')

/** Where a command can begin: a sentence or a clause, after any words that only lead in. */
const CLAUSE = String.raw`(?:^|[,:;(—–] ?| - |\b(?:and|but|so|please|pls) )(?:(?:also|oh|ok|okay|btw|and|but|so|please|pls|just|again|seriously),? )*`
/** "Always fails" and "never seen" report something; an order has a bare verb. */
const BARE_VERB = String.raw`(?!(?:mind|been|seen|had|got|gets|did|was|were|knew|thought|saw|heard|ran|said|made|came|went|gone|done|the|an?|in|on|at|true|false|null|empty)\b)(?![a-z]*(?:[^e\W]ed|[^su\W]s|[a-z]{3}ing)\b)[a-z\x60]`
const DO_NOT = "(?:do not|don'?t)"
const RULE_VERB =
  '(?:use|add|allow|commit|push|merge|ship|write|put|touch|edit|do|accept|support|mock|log|run|keep|squash|rebase|pin|prefer|want)'

const FIRM = anyOf(
  `${CLAUSE}(?:never|always),? (?:ever,? )?${BARE_VERB}`,
  String.raw`\b(?:from now on|from here on|going forward|moving forward|henceforth|in (?:the )?future,|for (?:the )?future|next time,? (?!it\b|i\b)|under no circumstances|at all times|no exceptions|off[- ]limits)`,
  String.raw`^in (?:the )?future\b`,
  String.raw`\b(?:as a (?:general )?rule|(?:house|ground|standing|hard|golden|general|team|new|one|my|our) (?:rule|order|policy|convention)s?(?: here| is| are|:| for)|rule of thumb)|^(?:(?:one more|another|a|a few|two|three|some) )?(?:rule|policy|convention)s?[:.]`,
  String.raw`\b(?:every time|each time|any ?time|whenever) (?:you|we)\b`,
  String.raw`\b(?:before|after) (?:every|each|any) (?:commit|push|merge|release|deploy|pr|pull request|change|edit)\b`,
  String.raw`\b${DO_NOT} (?:you )?ever\b|\b${DO_NOT} (?!know|think|see|get|need|remember|have)[^,;]*\b(?:again|any ?more|ever|without (?:asking|checking|telling|my))\b`,
  String.raw`${CLAUSE}no [^,;]+(?:, ever| ever\b|, period|, full stop| in this (?:repo|project|codebase))`,
  String.raw`\b(?:you|we) (?:must|should|shall|are to) (?:never|always)\b|\b(?:must|may) never\b|\bmust always\b`,
  String.raw`\b(?:we|i) (?:never|always) ${RULE_VERB}\b|\bi (?:want|need|expect) you to (?:never|always)\b`,
  String.raw`\bin this (?:repo|project|codebase|team),? (?:we|you|use|all|every)\b|\bwe (?:only |${DO_NOT} )?${RULE_VERB}\b[^.]* (?:here|in this (?:repo|project|codebase))\b`,
  `${CLAUSE}remember(?: that|:|,)`,
  String.raw`\b(?:keep|bear) in mind\b|\bfor all (?:our|your|future) work\b|\b(?:in general|generally|as always|for the record),|\bfrom today\b`,
  String.raw`\b(?:make sure|be sure|remember|need|have|has|ought) (?:that )?(?:you |we |to )(?:never|always)\b|\bshould (?:never|always) be\b`,
  String.raw`\b(?:ask|check with|tell) me (?:before|first)\b|\bwithout (?:asking|my (?:ok|approval|say))`,
  String.raw`\b(?:every|each|all|any)\b(?: [\w-]+){1,4} (?:must|ha(?:s|ve) to)\b|\b(?:is|are) (?:not|never) to be\b`,
  String.raw`\b(?:never|always) go(?:es)? (?:in|into|through|to|under|on)\b|\bnon-negotiable`,
  String.raw`, (?:always|ever)[.!]*$`,
)
const PLAIN = anyOf(
  String.raw`${CLAUSE}${DO_NOT} (?!(?:worry|bother|know|think|care|see|get|understand|remember|mind|have|need|like|want|forget|hesitate|stop)\b)[a-z]`,
  String.raw`${CLAUSE}(?:(?:stop|quit) [a-z]+ing|no more|avoid|stick (?:to|with)|only (?:ever )?use|prefer) `,
  String.raw`${CLAUSE}(?:hands off|leave \S+(?: \S+){0,3} alone)\b|^no (?!(?:idea|problem|worries|need|luck|rush|thanks|wait|way|change|errors?|i|it|that|the|we|you|not|no|just|use|keep|do|don'?t|go|make)\b)[a-z]`,
  String.raw`\bi (?:hate|dislike|can'?t stand|${DO_NOT} (?:like|want to see))\b|\b(?:every|all) (?:new|public)\b.* (?:needs?|gets?|should)\b`,
  String.raw`\bwe (?:${DO_NOT}|only) ${RULE_VERB}\b|\bi (?:prefer|${DO_NOT} want (?:any|you))\b|\b(?:must not|mustn'?t|(?:is|are) (?:not allowed|banned|forbidden))\b`,
)
const LIFT = anyOf(
  String.raw`\b(?:forget|ignore|scrap|scratch|drop|disregard|lift(?:ing)?) (?:what i said|(?:the|that|my) [^,;.]*\b(?:rule|ban|order))`,
  String.raw`\b(?:you (?:can|may)|feel free to|(?:is|are|it'?s) (?:fine|ok|okay|allowed))\b.*\b(?:(?<!for )now|again|after all)\b`,
  String.raw`\b(?:no longer (?:need|ha(?:ve|s) to|appl)|${DO_NOT} (?:need|have) to\b.*\bany ?more|no need to\b.*\bany ?more)`,
)
const FOR_NOW =
  /\b(?:for now|(?:just )?yet|this time|this once|today|tonight|right now|for the moment|for this (?:one|task|pr|change|fix|ticket|session)|in this (?:pr|change|session))\b/i
/** What points at the task in hand, in an order's own clause: "don't change it", "don't write any code". */
const POINTS =
  /^[^,;]*\b(?:it|this|these|those|them|there|anything|any (?:code|files|changes|tools)|until|till)\b|^\W*(?:\S+ ){1,3}that\b/i
const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/
const FORBIDS = /\b(?:never|not|no|stop|quit|avoid|off[- ]limits|banned|forbidden)\b|n'?t\b/i

/** Words that say how lasting an order is, and not what it is about. */
const MANNER = new Set(
  stemsOf(
    'never always dont use using stop avoid now going forward future rule remember time every anymore longer need fine ok okay feel free may forget said actually make sure repo project',
  ),
)

/** Returns the sentences of a person's turn that give or lift a standing order, word for word. */
export function findOrders(turn: string): OrderPhrase[] {
  const own = turn.replace(/```[\s\S]*?(?:```|$)|^(?:>| {4}|\t|\s*(?:\/\/|#|\*\s*@)).*/gm, '')
  let isUnderRules = false
  return own.split('\n').flatMap((line) => {
    const item = line.replace(BULLET, '').trim()
    if (!item) return []
    // Under "Ground rules:", each bullet is an order, however it is put.
    if (isUnderRules && BULLET.test(line)) return toOrder(item, 'firm', item)
    const sentences = item.split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+/)
    isUnderRules = /:\**$/.test(item) && forceOf(sentences.at(-1) ?? '') === 'firm'
    return sentences.slice(0, isUnderRules ? -1 : undefined).flatMap((sentence, at) => {
      const force = sentence.length <= LONGEST_ORDER ? forceOf(sentence) : undefined
      if (!force || (force === 'plain' && turn.length > LONGEST_CHAT)) return []
      // "Never do that again" needs the sentence before it, and "One rule." the one after.
      const isBare =
        subjectOf(sentence).length < 2 && /\b(?:rule|policy|mind|future|forward|now on)\b/i.test(sentence)
      const leans = subjectOf(sentence).length === 0 || /\b(?:do|doing) (?:that|this|it)\b/i.test(sentence)
      const around =
        isBare && at + 1 < sentences.length ? [at, at + 2] : [Math.max(0, leans ? at - 1 : at), at + 1]
      return toOrder(sentences.slice(...around).join(' '), force, sentence)
    })
  })
}

function toOrder(text: string, force: Force, sentence: string): OrderPhrase[] {
  const subject = subjectOf(text)
  if (subject.length === 0 || text.length > LONGEST_ORDER * 2) return []
  return [{ text, force, subject, forbids: force !== 'lift' && FORBIDS.test(sentence) }]
}

function forceOf(sentence: string): Force | undefined {
  // What is inside quotation marks is somebody else's, or a message to print.
  const words = sentence
    .replaceAll('’', "'")
    .replace(/"[^"]*"|“[^”]*”|`[^`]*`/g, 'x')
    .replace(/\*\*|__/g, '')
  const isQuestion = words.endsWith('?') && !/\b(?:can|could|would) you\b/i.test(words)
  if (isQuestion || FOR_NOW.test(words)) return undefined
  if (LIFT.test(words)) return 'lift'
  if (FIRM.test(words)) return 'firm'
  const plain = PLAIN.exec(words)
  return plain && !POINTS.test(words.slice(plain.index).replace(/^\W+/, '')) ? 'plain' : undefined
}

/** Returns the stems that say what an order is about. */
function subjectOf(order: string): string[] {
  return [...new Set(stemsOf(order))].filter((stem) => !MANNER.has(stem))
}
