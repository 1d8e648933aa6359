import { anyPhrase } from '../../text/phrase-lists'

// How English speakers propose, object and change their minds. A cue says only what a sentence does;
// whether it is about the matter in hand is for subject.ts.

const OPENING =
  '(?:^|[.!?\\n] *)\\W*(?:(?:ok(?:ay)?|h+m+|u+h*m*|oh|ah|well|so|yes|yeah|thanks|right|and)\\W+)*'

const PROPOSES = anyPhrase(`
  suggest\\w*, propos\\w+, recommend\\w*, i['’](?:d|ll), i (?:would|will|think|lean|plan), going to, let['’]s,
  my (?:plan|pick|vote|preference), plan is, (?:we|you|i) (?:could|should|can|might), (?:shall|should) (?:i|we),
  (?:want|like) me to, how about, what about, (?:two|three|few|other|another|the) (?:options|choices|ways|approaches),
  option [a1], alternativ\\w+, simplest, easiest, best, safest, cleanest, let me know, tell me if, unless you,
  sounds? (?:good|ok|right)`)

const OBJECTS = anyPhrase(
  `no(?! (?:problem|worries|rush|idea)), nope, nah, not, never, don['’]?t, do not, please don['’]?t, stop, wait, hold on,
  hang on, but, wrong, too \\w+, rather, i['’]d (?:rather|prefer), i (?:prefer|disagree|said|meant|don['’]?t),
  (?:that|this|it)(?:['’]s| is) (?:not|wrong|too|overkill|a bad), (?:that|this|it) (?:won['’]?t|doesn['’]?t|isn['’]?t|breaks),
  we (?:can['’]?t|don['’]?t|never|cannot), let['’]?s not, (?:make|change|set|bump|raise|lower|drop) (?:it|that|this|them)`,
  OPENING,
)

const RETHINKS = anyPhrase(`
  after all, second thoughts?, chang\\w+ (?:of|my|our|the) (?:mind|plans?|heart|course|decision), reconsider\\w*, rethink\\w*,
  rethought, (?:thought|thinking) (?:about|it over|more), slept on, on reflection, in hindsight, i said, earlier`)

const REVERSES = anyPhrase(`
  instead, actually, from here on, overkill, pointless,
  (?:scratch|scrap|forget|ignore|disregard|strike) (?:that|it|this|the|what|about|my), never ?mind, take (?:that|it) back,
  revert\\w*, revers(?:e|ed|ing|al), undo, roll\\w* (?:\\w+ )?back, back(?:ed|ing)? (?:\\w+ )?out, (?:go|going|went|\\w+ it) back,
  back to, no longer, any ?more, no more, from now on, going forward, (?:was|were) (?:wrong|a mistake|a bad \\w+),
  (?:do not|don['’]?t) (?:want|like|need), correction, new (?:plan|rule|decision),
  overrul\\w+, turn(?:s|ed) out, switch(?:ed|ing)?, swap(?:ped|ping)?, replac(?:e|ed|ing), ditch\\w*, abandon\\w*,
  (?:rip|take|pull|tear)\\w* (?:\\w+ ){0,3}out, get rid of, giv\\w+ up on, stop using, rather than, in favou?r of,
  too (?:\\w+ )?(?:low|high|short|long|small|big|large|few|many|much|slow|strict|tight|noisy|heavy|aggressive),
  (?:not|isn['’]t|wasn['’]t) (?:enough|working), will do, is (?:plenty|enough), feels? (?:\\w+ )?(?:long|short|slow|wrong|off)`)

const CONTRASTS = /, not \S/

const COMPLAINS = anyPhrase(`
  can['’]?t, cannot, won['’]?t, doesn['’]?t, isn['’]?t, shouldn['’]?t, (?:will|does|is|should|must) not, breaks?,
  clash\\w*, wrong, bad, unacceptable, (?:^|it |that |they |those )(?:should|ha(?:s|ve) to|must|needs? to) be`)

const REPORTS_A_CHANGE = anyPhrase(`
  now, instead, no longer, updated, reverted, switched, swapped, replaced, renamed, moved, changed, raised, lowered, bumped,
  increased, reduced, dropped, removed, deleted, rewritten, rewrote, ported, restored, any more, rolled back, back to, went with, i was wrong, correction`)

const ASKS = anyPhrase(
  `what, which, why, how(?! about), where, when, who, is, are, was, were, do(?! not| it| that), does, did, has, have,
  should, remind me, tell me`,
  OPENING,
)

const CHORE = anyPhrase(
  `(?:add|write|update|fix|finish)(?: \\w+){0,3} (?:tests?|docs?|documentation|readme|changelog|comments?|examples?),
  document, run, rerun, commit, push, review, explain, summari[sz]e, show, check, look, continue, carry on`,
  '^\\W*(?:(?:ok|now|next|then|also|please|and|can you|could you)\\W+)*',
)

const ADDS = anyPhrase(
  'add, write, create, build, implement, set up, next, now (?!that|it|i|we)\\w+',
  '^\\W*(?:(?:ok|now|next|then|also|please|and|good|great|thanks|can you|could you)\\W+)*',
)

const AGREES = anyPhrase(
  'y, ye[sp], yeah, ok(?:ay)?, sure, fine, agreed, go (?:on|ahead|for it), (?:do|try) (?:it|that), sounds \\w+, very well, proceed, please do',
  '^\\W*(?:\\w+\\W+){0,2}',
)
/** What follows praise is another matter, unless a "but" turns it. */
const PRAISES =
  /^\W*(?:good|great|nice|lovely|super|sweet|perfect|cool|thanks|thank you)[.!]+ (?!.*\b(?:but|though|actually|instead|too)\b)/is

const BEGINS = anyPhrase(
  `let me, i['’]ll (?:check|look|search|find), checking, looking, searching, working on`,
  '^',
)
const ONE_BREATH = 120

/** The gist of a turn is at its start; the rest may be a pasted log. */
const GIST_CHARACTERS = 1200

export function sentencesOf(text: string): string[] {
  return text.split(/(?<=[.!?])\s+|\n+/).filter((sentence) => sentence.trim())
}

/** Returns whether a sentence asks to be told something. "Can you…?" asks for work, and does not count. */
export function isQuestion(sentence: string): boolean {
  return ASKS.test(sentence) && (/\?\W*$/.test(sentence) || !/[.!]$/.test(sentence))
}

/** Returns whether the assistant puts something to the person. */
export function proposes(text: string): boolean {
  return PROPOSES.test(text) || /\?\W*$/.test(text)
}

/** Returns whether the person turns down what was just said or done. */
export function objects(text: string): boolean {
  const opening = sentencesOf(text.slice(0, GIST_CHARACTERS)).slice(0, 2).join('\n')
  return (
    !PRAISES.test(text) &&
    [OBJECTS, REVERSES, RETHINKS, CONTRASTS, COMPLAINS].some((cue) => cue.test(opening))
  )
}

/** Returns whether the person takes something back. */
export function reverses(text: string): boolean {
  const said = statementsOf(text)
  return [REVERSES, RETHINKS, CONTRASTS].some((cue) => cue.test(said))
}

/** Returns whether the person does more than ask, thank, or order the work that follows any decision. */
export function statesSomething(text: string): boolean {
  return sentencesOf(statementsOf(text)).some((sentence) => sentence.includes(' ') && !CHORE.test(sentence))
}

/** Returns whether the assistant says that something is other than it was. */
export function reportsChange(text: string): boolean {
  return REPORTS_A_CHANGE.test(text)
}

/** Returns whether the person asks for something new, and takes nothing back. */
export function addsWork(text: string): boolean {
  return ADDS.test(text) && !reverses(text)
}

/** Returns whether the person says yes, and no "but". */
export function agrees(text: string): boolean {
  return AGREES.test(text) && !objects(text)
}

/** Returns whether the assistant says no more than "Done." */
export function saysOnlyDone(text: string): boolean {
  return /^\w+(?: it)?\W*$/.test(text)
}

/** Returns whether the assistant says no more than that it is starting. */
export function onlyBegins(text: string): boolean {
  return text.length < ONE_BREATH && BEGINS.test(text)
}

function statementsOf(text: string): string {
  return sentencesOf(text.slice(0, GIST_CHARACTERS))
    .filter((sentence) => !isQuestion(sentence))
    .join('\n')
}
