/*
 * The signs of a standing order, in plain lists. An order directs someone, and it reaches past the task in hand;
 * any way of doing the one goes with any way of doing the other. Each list reads one clause from `clausesOf`.
 */

import type { PhraseList } from '../../text/phrase-lists'
import { oneOf, phraseList } from '../../text/phrase-lists'

/** What an agent makes. "Commits must be signed" binds its work; "passwords must be long" specifies a feature. */
const WORK = `${oneOf(`code test spec commit pr pull_request mr diff patch message comment doc docstring function method
  class module import export type migration change fix dependenc[yi] dep package librar[yi] version branch script
  component endpoint handler quer[yi] secret credential string timestamp config fixture mock helper changelog variable
  constant sql logic name file log answer repl[yi] summar[yi] release deploy merge push warning snapshot notebook`)}(?:e?s)?`

/** The steps of an agent's work, as the start of a verb. */
const STEP =
  oneOf(`add chang touch edit writ creat mak modif introduc remov delet renam bump fix commit push merg
  open install upgrad deploy releas hand finish say tell call report start work run us generat produc nam refactor`)

/** Verbs that say how to work, and verbs that ask for a piece of work. */
const HOW = oneOf(`use keep write put prefer follow name ask leave treat stick stay log document pin wrap
  sign mention answer reply respond talk speak prefix format indent store assume default include run cite
  be remember go_through`)
const DO =
  oneOf(`tell check explain let give find add allow commit push merge ship touch edit do mock squash rebase update bump test deploy release
  make change delete remove install regenerate modify show look read open create fix set call return throw strip
  lint build verify validate handle work branch start stop wait flag note list import clean pull send tag`)

/** What singles out one thing, where a rule would name a kind. */
const THIS =
  oneOf(`the an? this that these those it its i you he she they my your his her their there here what which
  who why how where when if both some one two three four five \\d+ option now`)

/** What "no" reports the lack of, and does not forbid. */
const NO_NEWS = oneOf(
  'error warning output change difference luck idea problem result worries thanks need rush response sign i it the',
)
const PEOPLE = oneOf('me us humans? people maintainers? ops ci (?:the|our)_\\S+_(?:team|\\w+ers)')
const CONSENT = oneOf('approval sign-?off permission review ok okay say(?:-so)? go-ahead consent blessing')
const WHOLE = oneOf('repo(?:sitory)? project codebase team house shop company package crate org')

/** Says in so many words that it lasts. */
export const LASTS: PhraseList = phraseList(`
  from (?:now|here|this point|today) (?:on|onwards?|forward), from today, henceforth, starting (?:now|today),
  (?:going|moving) forward(?! (?:in|to|with|through|and)\\b), until further notice, for ?ever more, now and (?:always|later|forever),
  ^(?:in|for) (?:the )?future(?! (?:we|i|it|this|there|may|will|might) ), future reference, (?<!the )(?:future|later|subsequent) (?:sessions?|agents?|work|${WORK}),
  ^next time(?:$| (?:you|please|just|do not|${HOW}|${DO})), (?:for|until) next time, every session,
  (?:for|across|throughout) (?:all (?:of )?(?:the|our|your|this)|the (?:whole|entire|(?:rest|life|duration) of (?:the|this))) (?:work|${WHOLE}),
  (?:goes|applies|holds|valid|true|same) (?:for|to|in) (?:every\\w*|any\\w*|all(?! (?:the|of|three|four)\\b)|the whole),
  not (?:just|only) (?:for |in |on )?(?:this (?:one|once|time|${WORK}|task)|here|today|now), (?:no|without) exceptions?$,
  (?:as a (?:general |matter of )?|on )(?:rule|policy|principle|habit|course), rule of thumb, ^as always,
  ${oneOf('house ground standing hard golden general team company project lab blanket permanent iron one my our')} ${oneOf('rule order policy convention standard style instruction practice preference')}s?(?:$| here| for| says| that| (?:is|are)(?! not| \\w+ing| broken| wrong)),
  a (?:general|standing) (?:thing|point|request|note|matter), ^new (?:rule|policy), ^my (?:one|only) (?:request|ask|condition), (?:that|this)(?: one)? is (?:absolute|permanent|for good), ^whatever else you do, as long as you (?:are )?work\\w*, (?:that is|it is|make (?:it|that)) (?:the|a) (?:rule|convention|policy|habit),
  ^the (?:rule|convention|policy)(?:$| here| is), (?:make|get in(?:to)?) (?:a|the) (?:habit|point),
  under no circumstances?, on no account, at no point (?:may|should), at all times, ^whatever you do, non-negotiable, not negotiable,
  (?:how|the way) (?:we|i) (?:do things|do it|work|roll), around here, in this (?:house|shop), ^we are an? \\S+ (?:shop|team|house)$,
  ^(?:when|if) (?:in doubt|(?:you are )?(?:ever )?(?:unsure|not sure)), unless (?:i (?:\\w+ly )?(?:say|ask|tell)|told|asked),
  ^(?:keep|bear) (?:that |this )?in mind, ^remember(?:$| (?:that|this)$| (?:that )?(?:we|all|every)),
  ^how many times (?:do|have|must) i, i keep (?:telling|asking|reminding) you, ^for the (?:last|\\w+th|third) time$,
  i (?:have )?already told you (?:to|not), i (?:have )?(?:told|asked) you (?:already|before|twice),
  (?:stop|quit) doing (?:that|this)`)

/** The same, where only its place in the sentence tells: "Rule: tabs", "tests first, always". */
export const LASTS_BY_PLACE =
  /^(?:(?:one more|another|a|a few|two|three|some) )?(?:rule|policy|convention)s?(?::|$)|(?:^|, )(?:always|ever|never|(?:every|each) (?:single )?time|no exceptions)$/

/** Bans a thing, gives it an owner or sets a condition on it, in words that are seldom meant for one task. */
export const RULES: PhraseList = phraseList(`
  off[- ]limits, out of (?:bounds|the question), hands[- ]off, verboten, untouchable, sacred, taboo, no-go, no-no,
  (?:is|are) (?:strictly |just |also )?(?:banned|forbidden|prohibited|mandatory|compulsory|unacceptable|an? (?:hard |firm )?no$|out for|an? (?:code )?smell|no good|read.only (?:for|to) you|frozen(?! on| at| after)),
  (?:is|are) (?:strictly |just )?(?:not|never) (?:(?:allowed|permitted)(?! to )|welcome|wanted|tolerated|to be|an option|optional|acceptable|yours|ours|something you),
  ^you (?:are (?:not|never) (?:allowed |permitted )?to|do not get to|have no business), (?:has|have) no (?:place|business) in, there (?:must|should) be no,
  (?:is|are) (?:my|not your|\\S+'s) (?:job|call|responsibility|territory|decision|department|domain), (?:is|are) (?:mine|up to me|theirs|something (?:only )?i), (?:a human|humans) only, only (?:ever )?\\w+ by (?:${PEOPLE}|a human|hand),
  (?:is|are) (?:for|reserved for|owned by) ${PEOPLE}(?: only| alone)?$, belongs? to ${PEOPLE}, ${PEOPLE}[- ]only$, not by (?:you|hand),
  ^only (?:i|\\S+ (?:may |can |gets to )?(?:touch|merge|deploy|push|publish|release|edit|run)(?:e?s)?),
  ^leave (?!it|th[ia]|the rest)(?:\\S+ ){1,4}to (?:me|\\S+$|the \\S+ \\S+$), ^i (?:will )?(?:do|handle) (?:all )?the \\w+ing$, ^i \\w+ .*(?:[^i]s|ing) myself$,
  ^i (?:review|approve|sign off|read) (?:every|all|each), ^(?:nobody|nothing) (?:\\w+ ){0,4}(?:merge[ds]|goes (?:in|to|out)|committed|pushe[ds]|touches|edits|deploys|ships|lands|but me),
  ^(?:ask|check with|talk to|consult|ping|tell|warn) \\S+ (?:first|before), (?:past|by|with|to|through) me (?:first|before),
  without (?:asking|checking with|telling|(?:my|a|an|\\S+'s) (?:\\w+ )?${CONSENT}), (?:needs?|requires?|^get) (?:\\S+ ){0,2}${CONSENT}, (?:go(?:es)?|run) through me,
  ^only \\w+ .*(?:when|if|after|once) i (?:ask|say|tell|approve), ^(?:you do not (?:need|have)|no need) to (?:ask|check with),
  ^you (?:are free to|have my|may|can) .*(?:whenever|any ?time|freely|as often as),
  ^(?:legal|security|compliance|finance|the (?:client|auditors?)) (?:(?:will|does|do) not (?:let|allow|permit|accept)|forbids?|insists?),
  (?:is|are) not done (?:until|unless|without), (?:does|do|will) not (?:get|be) (?:merged|accepted|reviewed), i (?:will )?(?:not (?:merge|accept|review|approve)|reject|refuse to)`)

/** Forbids or prefers, and may have been meant for one task. */
export const FORBIDS: PhraseList = phraseList(`
  ^(?:you )?(?:do not|to not|not to) (?:you )?(?!${oneOf('worry bother know think care see get understand remember mind have need like want forget hesitate be_afraid seem')}\\b)[a-z]+,
  ^(?:stop|quit) [a-z]+ing, ^(?:no more|enough with|avoid(?! the )|refrain from|only (?:ever )?(?:use|touch)|prefer|favou?r|go easy on|lay off),
  ^stick (?:to|with), ^(?:steer|stay|keep) (?:\\S+ ){0,3}(?:clear of|out of|away from), ^leave (?:\\S+ ){1,4}(?:alone|be|where|as (?:it is|they are)), ^less \\w+, that you (?:do not|never), (?:must|may|shall) not, ^(?:you|we) should not,
  ^no (?!(?:new |more )?${NO_NEWS})\\S+ (?:\\S+ ){0,2}(?:without|unless|allowed|outside|in|on|to|like),
  ^i (?:would |really |much |also )*(?:rather|prefer|appreciate)(?: it)?(?: if| that)? you, ^my preference is, ^i like (?!${THIS} )(?:\\S+ )?\\w+s, ^i like my \\w+s,
  ^i (?:really |generally |much |strongly |also |just )?(?:prefer|would rather have|hate|dislike|detest|can not stand|am (?:not a fan of|allergic to|sick of|tired of)|(?:do not|never) (?:like|want(?: to see)?)) (?:you|(?!(?:${THIS}|to)\\b)\\w+),
  drives? me (?:\\w+ ){0,2}(?:mad|nuts|crazy|wall), pet peeve,
  ^we (?:(?:do not|only) (?:use|do|allow|support|accept|ship|write|commit|merge|mock|deploy|push|put|store|log|keep)|avoid|prefer|standardi[sz]ed?|(?:use|stay on|follow|target|write) (?!${THIS} |to )\\S+),
  ^keep (?:your |all )?(?!${THIS} )(?:\\S+ ){1,3}(?:short|small|brief|terse|under|below|sorted|pure|focused|atomic|minimal|thin)`)

/** Fragments with no verb, read against the whole sentence: "pnpm only", "tabs, not spaces". */
export const MOTTO: PhraseList = phraseList(`
  ^\\S+ only$, ^(?:use )?\\w+s[,]? (?:not|over) \\w+s$, ^(?:small|short|atomic) \\w+s,? please, ^(?:one|max|at most) (?:\\S+ ){1,2}per ${WORK},
  ^no (?!${NO_NEWS})(?:[\\w-]+ ){0,2}[\\w-]+(?:s$|,? (?:period|full stop|please|pls|use|not even))`)

/** Says how to work, or how something has to be. */
export const PRESCRIBES: PhraseList = phraseList(`
  ^${HOW}, (?<!^i |not )(?:must|shall|should|ought to|ha(?:s|ve) to|needs? to|gotta|(?:is|are) to(?= be| \\w+ (?:the|an?)))(?! have (?:been|\\w+ed)| be able| work| pass| be (?:fine|ok|enough|done|ready)),
  ^i (?:expect|insist), important that, ^i (?:want|would like) (?:.* )?(?:every|each|any), can not ever, if you could`)

/** Asks for anything at all. A word that comes before an object is a verb. */
export const COMMANDS: PhraseList = phraseList(`
  ^(?:you |we )?(?:always|never) (?:ever )?(?!${oneOf('mind been seen had got did was were knew thought saw heard ran said made came went gone done the an? in on at true false null empty get have see')}\\b)(?![a-z]*(?:[^e\\W]ed|[^su\\W]s|[a-z]{3}ing)\\b)[a-z]+,
  ^(?:you |we )?${DO}(?! (?:is|are|was|\\w+s (?:every|each|when))\\b), ^(?:you|we) ${HOW}, ^i (?:always|never) (?:want|commit|push|merge|squash|rebase|pin),
  ^(?!${THIS}\\b|\\w+(?:s|ed|ing)\\b|(?:if|when\\w*|for|in|on|at|of|to|with|before|after|like|not|all|from|since|as)\\b)[a-z]+ (?:the|an?|them|me|your),
  ^no \\w+, ^(?:do not|i do not want), you (?:\\w+ ){1,5}(?:update|run|add|bump|tell|ask|regenerate) (?:the|an?|me)`)

/** Says how a whole kind of thing is: its subject has no article, or is the team. */
export const OF_A_KIND = new RegExp(
  `^(?:(?:we|our team) (?!(?:never |just |already )?\\w+ed\\b|are|have|had|got|get|see|need|want|can|will|would|could|did|do)|(?!(?:${THIS}|x|we|no|not|once|nothing|something|still|looks|seems|sounds|thanks|works)\\b)(?:(?!the )\\S+ ){0,3}(?:\\S*[^su ]s (?:are|[a-z]+ (?:in|into|under|through|from|with|next|the|an?|on|as|out))|(?:\\S+ )?\\S+ (?:is|are|must|should|shall|has to|have to|needs?|gets?|goes|lives|belongs|stays|comes))\\b(?! \\w+ing\\b| not \\w+ing\\b))`,
)

/** Has no verb, as a rule on a list has none: "type hints on anything public". */
export const IS_FRAGMENT = new RegExp(`^(?!${THIS} )(?:(?!every |the )\\S+ ){1,3}(?:in|on|for|with|at) `)

/** Says where things go, or what they come with. */
export const CUSTOM: PhraseList = phraseList(`
  (?:go(?:es)?|lives?|belongs?|stays?) (?:in(?! an? )|into|under|through|next to|beside|alongside|behind|out of|on),
  (?:comes?|ships?|starts?|ends?) (?:with|from), follows?, carry, carries, (?:gets?|needs?|requires?) (?:an?|tests|docs|their own|its own)(?! (?:[45]\\d\\d|error|timeout)),
  (?:gets?|will (?:be|get)) (?:rejected|reverted|closed|sent back), (?:append|read|write).only, immutable, (?:do|does) not (?:go|belong) in,
  stay the same, (?:is|are) (?:written|named|pinned|spelled|prefixed|signed|squashed)`)

/** Makes a direction hold on every occasion. */
export const RECURS: PhraseList = phraseList(`
  (?:^|(?:you|we|i|to|must|should|shall|may|could|is|are|not|only) )(?:always|never|ever), (?:always|never|ever)$, (?:always|never) (?:go|get|use|live|leave)\\w*,
  (?:(?:every|each|any) ?(?:single )?time|whenever)(?! (?:i(?! (?:ask|say|tell|paste|give))|it|they|the|users?|someone|an?(?! (?:\\S+ )?${WORK}))\\b),
  (?:before|after|with|on|in|for) (?:every|each|any) (?:single )?(?:commit|push|merge|release|deploy|pr|pull request|change|edit|task|reply|answer), (?:end|start) of (?:each|every),
  (?<!^)before (?:you )?(?:commit|push|merg)\\w*$, before (?:you )?(?:hand|say|tell|call|declar|report|open)\\w*, when you are done with an?,
  when you (?:answer|reply|talk|explain), (?:if|when|once) (?:you|we) (?:ever \\w+|(?:touch|change|modify|edit)|(?:${STEP}\\w*|need) (?!the |it\\b|them|that|this|to )\\w+),
  ^(?:when|before|after|while) ${STEP}\\w*ing(?! the| it| this), ^(?:if|when) (?:an?|any) (?:\\S+ )?${WORK},
  (?:anything|everything|whatever|(?:any|every|all) (?:\\S+ ){0,2}\\S+) (?:that )?(?:you|we) (?:will |ever )?(?:${STEP}\\w*|do|build),
  ^(?:do not|stop) .*(?:again|any ?more), (?:in|on|at|across) (?:this|our) ${WHOLE}, in the code ?base, ^we (?!do not need).* here$, anywhere, in (?:the )?future$,
  where(?:ver)? possible, ^(?:by default|generally|as usual)$, in general$, (?:in|on|of|for|to) (?:anything|everything|whatever) (?!else|in the|you can)\\w+, ^whichever, regardless, no matter, full stop$, ^period$`)

/** Speaks of all of a kind, where "all the" and "all three" are those at hand. */
export const EVERY: PhraseList = phraseList(`
  (?:every|any)(?! (?:of|other case|\\d+|few|second|minute|hour|day|time|more)\\b) \\S+, (?:any|every)thing (?:\\w+ )?(?:under|in|that|public|new|with),
  (?:all|each)(?! (?:${THIS}|our|of|right|good|done)\\b) \\S+, all the others, everywhere, throughout, across the board, here$, (?:^|for )new \\S*(?: ${WORK}|s)`)

/** Names a kind of the agent's work, or its way of talking. */
export const OF_WORK: PhraseList = phraseList(`
  (?<!(?:the|these|those|my|your|two|three|unused|failing) (?:\\S+ )?)${WORK}(?<=s|code|sql|logic), (?:every|each|any) (?:\\S+ ){0,2}${WORK}, anything,
  ^(?:reply|answer|respond|talk|speak|ask), (?:me|a plan) first, spelling`)

/** Gives a reason or rules out another way, as a rule does more often than a task. */
export const ARGUES =
  /, (?:not|never) \S|\b(?:rather than|because|otherwise|or else|nowhere else|requirement|for a reason)\b/

/** Points at the task in hand: "don't change it", "the button should". */
export const POINTS: PhraseList = phraseList(`
  (?<!against |to |in |from )it(?! if| when| is), (?:this|these|those)(?! ${WHOLE}| machine| short| way), them, there(?! (?:must|should)), anything$, any (?:code|files|changes|tools)$,
  ^(?:put|use|write|run|store|name) the, until, till, now, ^(?:\\S+ ){1,4}that(?! you), ^(?:make sure )?(?:the (?!(?:\\S+ )?${WORK}\\b)(?:\\S+ ){1,3}|x )(?:must|should|needs|has to|is always)`)

/** The marks of a bug report, a guess or a story, where "always" and "must" describe and do not bind. */
export const REPORTS: PhraseList = phraseList(`
  was, were, used to, might, maybe, probably, seems?, apparently, currently, at the moment, still, somehow, which is why, instead i, i get, i see, hangs, crash(?:es|ed),
  broken?, (?<!a |any )failing, failed, ^(?!if|when).* fails, (?:is|are) (?:\\w+ )?(?:slow|wrong|empty|null|blank|missing|red)$, (?:answers|returns|gives) [45]\\d\\d`)

/** Singles out a thing, a time or an amount. A clause with none of this, and a subject of its own, states a rule or a truth. */
export const PARTICULAR: PhraseList = phraseList(`
  ^(?:${THIS}|we|if|so|not|no|too|very|thanks?|\\w+ing|\\w+ly)(?<!^an?), ^(?:\\S+ ){0,3}(?:is|are) \\S+$, ^\\S+ (?:the|an?|it|that|this|them|me),
  ^(?:\\S+ )?\\S+$, \\d+, now, today, yesterday, again, you, i, this, these, those, had, did, got, (?:is|are) \\w+ing, ^(?:\\S+ ){1,2}(?<!is |are )\\w+[^e]ed`)

/** Says whose way it is. */
export const OF_US: PhraseList = phraseList('(?<!^)here$, (?:this|our) (?:team|company), as far as i am')

/** Tells of someone or something else, or gives a feature its value. Rules are about the work, and those who do it. */
export const OF_THE_PRODUCT: PhraseList = phraseList(`
  ^(?:they|she|he|otherwise), ^the \\w+s (?!are|must|should|have|need|go|live|belong|stay)\\w+, ^(?:the )?\\w+ \\w+[^e]ed that,
  (?:\\d+|two|three|four|five|six|ten) ?(?:ms|seconds?|minutes?|hours?|days?|weeks?|months?|[kmg]b|px|%)`)

/** Says what a command is to leave be: "don't touch the footer". */
export const SPARES_ONE_THING = /^(?:do not \w+|leave|keep) (?:the|any other) /

/** Words that rules are made of, wherever they stand. Each list counts once, and one alone says little. */
export const HINTS: PhraseList[] = [
  phraseList(`
    (?:can|may|(?:^|i |we |you |s )do) not(?! (?:know|think|see|work|seem|get|understand|remember|have))(?= \\w), ^not a, (?<!^)no \\w+, nothing, nobody, avoid, must, (?<!i )only,
    ha(?:s|ve) to, needs? (?!to), ^leave, belongs?, ^keep, stays?, required?`),
  phraseList(
    'every\\w*, each, any\\w*, always, never, whenever, throughout, possible, where you can, for ages',
  ),
  phraseList(`
    hates?, fan, prefers?, likes, i would (?:like|ask), i ask, one request, expects?, insists?, important, convention\\w*, habit, policy, style, standard,
    of course, a thing, the thing, small thing, as far as i am, legal\\w*, audit\\w*, licen[cs]\\w+`),
]
/** What rules are about. These count only beside a hint. */
export const TOPICS: PhraseList[] = [
  phraseList(
    `our, we (?:are|have|use), here, team, (?:this|the) ${WHOLE}, with me, my (?:boss|manager|lead|supervisor)`,
  ),
  OF_WORK,
  OF_A_KIND,
]

/** Asks for a piece of work, or tells what happened: the sentence is about today. */
export const OF_TODAY: PhraseList = phraseList(`
  ^(?:\\w+,? )?(?:(?:let'?s|please|now|then|go ahead and|can you|i (?:want|need)(?: you)?(?: to)?) )*(?:add|create|make|build|implement|fix|update|change|remove|delete|rename|move|find|look|check|review|show|explain|think|try|test|write an?|set|convert|generate|refactor|start|continue|read|verify|ensure|extract|give|commit|produce|output|call out),
  ^(?!${HOW}\\b|(?:in|on|for|at|if|when|all)\\b)[a-z]+ the, go ahead, ^yes, (?:these|those)(?! days), this(?! ${WHOLE}| machine| is)(?:$| [a-z]+), (?:i am|is|are) (?:\\w+ly )?\\w+ing, now, (?:the \\S+|they|x) should,
  (?:i|you|we|it|they) (?:just |already |only )?(?:\\w+[^e]ed|did|had|made|got|said|meant|ran|saw), it (?:is(?! important| public| private)|should|does|will), should be able, let'?s, i (?:want|need|think|mean), there (?:is|are), is not, are not, \\d\\d\\d`)

/** The person says what they will do next, or puts the work off. */
export const TAKES_LEAVE: PhraseList = phraseList(`
  (?:i|we) (?:will|shall|am (?:off|going)|have to|need to), tomorrow, later, (?:mon|tues|wednes|thurs|fri|satur|sun)day, next week, park, pause,
  (?:stop|leave it) (?:here|there), hold (?:on|off), wait, drop it, never mind, bye, lunch, meeting, gotta`)

/** Elsewhere in the turn: the person is passing on how things are done, or finds fault with the agent's. */
export const TEACHES: PhraseList = phraseList(`
  btw, by the way, fyi, for the record, heads.up, so you know, you should know, i should (?:mention|say), one (?:more |other )?thing, ^(?:\\w+ ){0,2}reminder, ^ps, ^nb, ^note, ^important,
  ^you (?:have |just )?(?:\\w+ed|put|threw|wrote|written|ran|made|did|left|broke), ^your \\w+, i (?:saw|see|noticed) (?:\\S+ ){0,5}your?, (?:amend|undo|revert|redo) (?:that|it),
  you keep, i keep having, (?:second|third) time, last (?:week|time) too, (?:you|why) .* again, (?:been|got) (?:burn|bit)\\w+, last time (?:you|someone|we)`)

/** In the assistant's reply: it took the turn as an order for later, or at least as something other than a task. */
export const PROMISES: PhraseList = phraseList(`
  from (?:now|here) on, going forward, in (?:the )?future, future (?:\\w+ )?${WORK}, next time, (?:every|each) time i, whenever i, (?:will not|never) .* again,
  i (?:will|shall) (?:always|never|only|remember|stick|avoid|stay (?:out|away|off)|ask (?:you )?(?:first|before)|(?:keep|bear) (?:\\w+ )?in mind|leave (?:\\S+ ){1,4}(?:alone|out|to))`)
export const ACCEPTS: PhraseList = phraseList(`
  noted, understood, ^got it, ^will do, ^acknowledged, ^of course, ^agreed, ^fair, ^makes sense, ^good to know, ^sorry, ^apologies, i will not, will (?:keep|leave)`)
/** A reply that is no more than this did no work, so the turn was no task. */
export const ONLY_ACCEPTS =
  /^(?:(?:duly )?noted|understood|got it|will do|acknowledged|agreed)(?:\W+(?:thanks?(?: you)?|i will (?:not|keep|leave)\b.*))?$/

/** Takes an order back. It reads the whole sentence. */
export const LIFTS: PhraseList = phraseList(`
  (?:forget|ignore|scrap|scratch|drop|disregard|lift(?:ing)?) (?:what i said|(?:the|that|my) [^,;.]*\\b(?:rule|ban|order)),
  (?:you (?:can|may)(?! not| never)|feel free to|(?:is|are|its) (?:fine|ok|okay|allowed))\\b.*\\b(?:(?<!for |from )now|again|after all),
  no longer (?:need|ha(?:ve|s) to|appl\\w+), (?:do not (?:need|have)|no need) to\\b.*\\bany ?more`)
