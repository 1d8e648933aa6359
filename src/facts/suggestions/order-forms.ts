/*
 * The grammar of a standing order. It tells someone what to do, and it is about a kind of thing or occasion,
 * not the one in hand. Each pattern reads one clause from `clausesOf`, unless it says otherwise.
 */

import { ACT, APPROVAL, anyOf, byCue, oneOf, PARTICULAR, ROUTINE, WORK } from './order-words'

/** "Always fails" and "never seen" report something; a command has a bare verb. */
const BARE_VERB = String.raw`(?!${oneOf(`mind been seen had got did was were knew thought saw heard ran said made
  came went gone done the an? in on at true false null empty`)}\b)(?![a-z]*(?:[^e\W]ed|[^su\W]s|[a-z]{3}ing)\b)[a-z]`

/** Says in so many words that it lasts. */
export const LASTING = byCue({
  // Time: "never log tokens", "from now on", "before every push".
  'ever|always|exceptions': `^(?:never|always) (?:ever )?${BARE_VERB}|^(?:no exceptions|as always)$`,
  'from |forward|henceforth|starting': String.raw`\b(?:from (?:now|here|this point|today) (?:on|onwards?|forward)|from today|henceforth|starting (?:now|today))\b|^(?:going|moving) forward(?! (?:in|to|with|through|and)\b)|\bgoing forward$`,
  'future|next time': String.raw`^(?:(?:in|for) (?:the )?future(?: reference)?(?:$| (?!we (?:may|might|could|will)|i |it |this |there ))|next time(?:$| (?:you|please|just|do not|let me|${ACT})\b))`,
  'sessions|agents| work|permanent': String.raw`\b(?:future|later|all) (?:sessions|agents)\b|\bfor all (?:our|your|future) work\b|^this is permanent`,
  'circumstance|no point|no account|all times|limits|negotiable|whatever': String.raw`\b(?:under no circumstances?|at no point (?:may|should)|on no account|at all times|off[- ]limits|non-negotiable)\b|^whatever you do`,
  'do not |doing': String.raw`\bdo not (?:you )?ever\b|^(?:stop|quit) doing (?:that|this)|^do not (?!know|think|see|get|need|remember|have|hesitate).*\b(?:again|any ?more$|ever|(?:each|every) time)\b`,
  'no ': String.raw`^no .*(?: ever\b| anywhere| in this (?:repo|project|codebase))`,
  'ever|always': String.raw`\b(?:you|we) (?:must|should|shall|may|are to) (?:never|always|not ever|only ever)\b|\bmust never\b|\bmust always\b|\bshould (?:never|always) be\b`,
  'never|always ': String.raw`^we (?:never|always) (?:${ACT}|want)\b|^you never (?:have|need) to\b|^i (?:never|always) (?:want|commit|push|merge|squash|rebase|pin)\b`,
  'always|never': String.raw`\b(?:make sure|be sure|remember|important|want|need|expect|have|has|ought) (?:that )?(?:you to|you|we|to) (?:never|always)\b`,
  // Habit: "make it a habit", "that goes for every script".
  'habit|point|rule|goes for|applies': String.raw`^(?:make (?:it )?a|get in(?:to)? the) (?:habit|point|rule)\b|\b(?:that|this|same) (?:goes for|applies to) (?:every|any|all|the whole)`,
  'doubt|sure|unless|in mind|remember': String.raw`^(?:when|if) (?:in doubt|(?:you are )?(?:ever )?(?:unsure|not sure))|\bunless (?:i (?:say|ask|tell)|told|asked)\b|^(?:keep|bear) in mind\b|^remember(?:$| (?:that )?(?:we|all|every)\b)`,
  // Policy: "house rule", "our convention is", "that is not how we do things".
  'rule|order|policy|principle|convention|standard|a general|a standing': String.raw`\b(?:as a (?:general |matter of )?|on )(?:rule|policy|principle)\b|\b(?:a general|a standing) (?:thing|point|request)|\brule of thumb|\b(?:house|ground|standing|hard|golden|general|team|company|project|new|one|my|our) (?:rule|order|policy|convention|standard)s?(?:$| here| for| says| (?:is|are)(?! not| \w+ing| broken| wrong))`,
  'rule|policy|convention':
    '^(?:that is (?:the|a)|the) (?:rule|convention)(?:$| here| is (?:that|simple|no))',
  'how |the way|around here|agree|shop|team': String.raw`\b(?:how|the way) (?:we|i) (?:do things|do it|work)\b|\baround here\b|^(?:the )?team (?:has )?agreed|^agree (?:to|that)\b|^we are an? \S+ (?:shop|team)$`,
  'in this ': String.raw`^in this (?:repo|project|codebase|team|house) (?:we|you|use|all|every)\b`,
  // A correction that has had to be repeated.
  'many times|i keep|time|told you|asked you': String.raw`^(?:how many times (?:do|have|must) i|i keep (?:telling|asking|reminding) you|for the (?:last|\w+th|third) time$|i (?:have )?(?:already )?(?:told|asked) you (?:already |before |twice )+(?:to|not)\b|i (?:have )?already told you (?:to|not)\b)`,
})

/** The same, where only its place in the sentence tells: "Rule: tabs", "tests first, always". */
export const LASTING_SENTENCE =
  /^(?:(?:one more|another|a|a few|two|three|some) )?(?:rule|policy|convention)s?(?::|$)|, (?:always|ever)$|^(?:\w+ )?no .*, never$/

/** Covers a whole kind of thing or occasion. It lasts, unless its sentence is about the case in hand. */
export const GENERAL = byCue({
  // A ban on all: "nothing is merged without a review", "you are not allowed to".
  'nothing|nobody': String.raw`^nothing (?:gets|is|goes|ships|lands)\b.*\b(?:merged|committed|pushed|without (?:an?|my|me|tests))\b|^nobody (?:push|merge|commit|touch|edit|deploy|may|but me)`,
  'you are not|forbidden|allowed|be no|consider': String.raw`^(?:you are not (?:allowed |permitted )?|(?:it )?is (?:forbidden|not allowed) )to \w|\bthere (?:must|should) be no\b|^consider .* (?:untouchable|frozen|read.only)`,
  'legal|security|compliance|client|auditor': String.raw`^(?:legal|security|compliance|the (?:client|auditors?)) (?:(?:will|does|do) not (?:let|allow|permit)|forbids?)\b`,
  // Permission: "ask me before", "you need not ask".
  'first|before': String.raw`^(?:ask|check with|talk to|consult|ping|tell) \S+ (?:first$|before (?:you|\w+ing|any))|\b(?:past|by) me first\b`,
  'without|only ': String.raw`^(?:do not|no|it is (?:fine|ok|okay) to)\b.* without (?:asking|checking|telling|my ${APPROVAL})|^only \w+ .*\b(?:when|if|after) i (?:ask|say|tell|approve)`,
  'to ask|to check|whenever|time|freely|without': String.raw`^(?:you do not (?:need|have)|no need) to (?:ask|check with)\b|^you (?:are free to|have my|may|can) .*\b(?:whenever|any ?time|freely|without asking)\b`,
  // Ownership: "only Priya touches billing", "leave the merging to me".
  'only |not by': String.raw`^only (?:i (?:may|can|get to)|\S+ (?:may |can )?(?:touch|merge|deploy|push|publish|release)(?:e?s)?\b)|^not by (?:you|hand)$`,
  'leave|myself|i review|i approve|i sign': String.raw`^leave (?:\S+ )?\S+(?:ing|[^i]s) to \S+$|^i \w+ .*\b(?:deploys|releases|migrations|merges|prs) myself$|^i (?:review|approve|sign off) (?:every|all|each) `,
  // Consequence: "if I see another", "a fix is not done until".
  'if i |reject|revert|i will not|i not|answer': String.raw`^if i (?:see|catch|find) (?:another|one more|you)\b|^i (?:will )?(?:reject|revert|not (?:merge|accept|approve)) (?:any|every)|^the answer\b.* is (?:always )?no$`,
  'not done|merged|accepted':
    '^an? .* (?:is not done (?:until|unless|without)|(?:does|will) not (?:get|be) (?:merged|accepted))',
  // A standard for every case: "one assertion per test", "I want every PR to".
  'default|treat| per |every|each|any ': String.raw`^(?:default to|treat \w+s as) |^(?:one|max|at most) (?:\S+ ){1,2}per ${WORK}$|\b(?:make sure|important that|i want|i expect(?: \S+ with)?) (?:every|each|any) (?:\S+ )?${WORK}\b`,
  'always|in this|here': String.raw`^(?:we|you must) (?!are|have|had|got|get|see|need|\w+ed ).* (?:always|in this (?:repo|project|codebase))$|^we (?:only |do not )?(?:use|write|do|allow) .* here$`,
})

/** Makes a `COMMAND` in the same clause cover every case: "use pathlib everywhere". */
export const REACH = anyOf(
  String.raw`^(?:use|keep|write|put|prefer|follow|log|name|document) .*\b(?:everywhere|throughout|by default|regardless|wherever|for (?:all|any|every|anything|new) (?!${PARTICULAR} |in the ))`,
  String.raw`\b(?:before|after|with|on|in) (?:every|each|any) ${ROUTINE}\b|\bbefore (?:you )?(?:commit|push|merg)\w*$`,
  String.raw`\b(?:every time|each time|any ?time|whenever) (?:you|we)\b| (?:in (?:the )?future|next time|(?:each|every) time|always)$`,
)
/** An occasion of work that comes round again. It makes an order of a `COMMAND` in the next clause. */
export const OCCASION = anyOf(
  String.raw`^(?:whenever|every time|each time|any ?time) (?:you|we|i)\b|^where(?:ver)? possible|^for anything |^(?:by default|in general|generally|as usual|for the record|in this (?:repo|project|codebase))$`,
  String.raw`^(?:if|when) (?:you|we) (?:ever |touch|change|modify|edit|(?:add|create|write|fix|introduce|remove|rename|bump|need) (?!the |it\b|them|that|to ))`,
  String.raw`^(?:if|when|whenever|for) (?:an?|any|every|new) (?:\S+ )?${WORK}\b|^(?:when|before|after) (?:writ|add|edit|chang|touch|committ|push|merg|nam)ing\b(?! the| it)`,
  String.raw`^(?:before|after) (?:(?:every|each|any) |you (?:commit|push|merge|open an?)\b)`,
)
export const COMMAND = new RegExp(String.raw`^(?:${ACT}|(?:you|we) (?:must|should|have to|need to))\b`)
/** Both with no comma between: "whenever you add a route update the docs". */
export const OCCASION_AND_COMMAND =
  /^(?:whenever|every time|each time|any ?time|when|if) you (?:add|change|touch|edit|write|create) .* (?:update|run|add|bump|tell|ask|regenerate) (?:the|an?|me)\b/

/** Forbids or prefers, and may have been meant for one task. */
export const PLAIN = byCue({
  'do not|to not|not to': String.raw`^(?:do not|to not|not to) (?!${oneOf('worry bother know think care see get understand remember mind have need like want forget hesitate stop be_afraid')}\b)[a-z]+ |^do not guess`,
  'stop|quit|no more|enough|avoid|stick|only|prefer|favo|refrain|clear of|out of|away from':
    '^(?:(?:stop|quit) [a-z]+ing|no more|enough with|avoid(?! the )|stick (?:to|with)|only (?:ever )?(?:use|touch)|prefer|favou?r|refrain from|(?:steer|stay|keep) (?:clear of|out of|away from)) ',
  'hands off|alone|must not|may not|should not': String.raw`^(?:keep your )?hands off\b|^leave \S+(?: \S+){0,3} alone\b|^you (?:must|may|should) not (?:be \w+ing|use|add|touch|edit|push|commit|run)\b|\bmust not\b`,
  'no ': String.raw`^no (?!error|warning|output|change|difference|luck|idea|problem)(?:\S+ ){1,3}(?:without|unless|allowed$|(?:in|on|to) (?:\w+ )?(?:${WORK}(?<=s)|code|messages|logs|events|main|master)$)`,
  // Taste: "I'd rather you didn't", "I'm not a fan of barrel files".
  'rather|prefer': String.raw`^i (?:would |really |much )*(?:rather|prefer)(?: it)?(?: if| that)? you (?:did not|do not|not|never|always|kept|keep|used?|asked|ask|wrote|avoid\w*)\b|^my preference is\b`,
  'prefer|rather|hate|like|stand|fan of|allergic|not want': String.raw`^i (?:really |generally |much |strongly )?(?:prefer|would rather have|hate|dislike|can not stand|am (?:not a fan of|allergic to)|do not (?:like|want(?: to see)?)) (?:you |(?!(?:${PARTICULAR}|to|\w+ing)\b))|^i like my \w+s `,
  // Custom: "we don't do inheritance", "keep PRs small".
  'we ': String.raw`^we (?:(?:do not|only) (?:use|do|allow|support|accept|ship|write|commit|merge|mock|deploy)\b|avoid |(?:use|stay on|follow|target) (?:\S+ )?\S+$|write (?!${PARTICULAR} |to ))`,
  'keep ': String.raw`^keep (?:your |all )?(?!${PARTICULAR} )(?:\S+ ){1,2}(?:short|small|brief|under|below|out of|sorted|pure|focused|atomic|minimal)\b`,
})

/** Fragments with no verb, read against the whole sentence: "pnpm only", "tabs, not spaces". */
export const MOTTO = anyOf(
  String.raw`^\S+ only$|^(?:use )?\w+s,? (?:not|over) \w+s$|^\w+ (?:is|are) always .*, never (?!\w+ing)|^(?:small|short|atomic) \w+s,? please`,
  String.raw`^no (?!error|warning|result|worries|thanks|problem|change|idea)(?:[\w-]+ ){0,2}[\w-]+(?:s$|, (?:period|full stop|please|use|not even))`,
)

/** Takes an order back. It reads the whole sentence. */
export const LIFT = anyOf(
  String.raw`\b(?:forget|ignore|scrap|scratch|drop|disregard|lift(?:ing)?) (?:what i said|(?:the|that|my) [^,;.]*\b(?:rule|ban|order))`,
  String.raw`\b(?:you (?:can|may)(?! not| never)|feel free to|(?:is|are|its) (?:fine|ok|okay|allowed))\b.*\b(?:(?<!for |from )now|again|after all)\b`,
  String.raw`\b(?:no longer (?:need|ha(?:ve|s) to|appl)|(?:do not (?:need|have)|no need) to\b.*\bany ?more)`,
)
