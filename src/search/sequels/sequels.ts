import type { Found } from '../../facts/newer-first'
import { Matcher } from '../../store/memory/match'
import { inOneRead } from '../../store/memory/one-read'
import type { Passage } from '../../store/memory/passage'
import type { Scope } from '../../store/memory/scope'
import { parseQuestion, type Question } from '../question'
import type { Search } from '../rank'
import { askedOf } from './asked'
import { isQuestion, reportsChange, statesSomething } from './cues'
import type { Dialogue } from './dialogue'
import { openDialogue } from './dialogue'
import { inOrder, isSpeech, SHORT_REPLY, unique } from './exchange'
import { follow, type Sequel, type Step, type Thread, withStep } from './follow'
import { asksOfNow, fittest, goesAhead } from './last-word'
import { rarityIn, type Trail, unlessCommon } from './look-further'
import { answerTo, asksTheSame } from './old-questions'
import { repliesTo } from './replies'

export type Followed = Found & {
  /** What it changed, and the request that it reports on. */
  earlier: Sequel[]
  sequels: Sequel[]
  /** Set where a better answer changed it. */
  isChanged?: boolean
}

/** Further down, an answer is a lead and not the answer. */
const ANSWERS_FOLLOWED = 5
const ASKS_WHAT_WAS_ASKED = /\b(?:i|we) (?:ever |already )?ask(?:ed)?\b/i

/** Returns the ranking with the last word on its subject first, and the best answers with what came of them. */
export function withSequels(ranked: readonly Found[], search: Search): Followed[] {
  const turns = ranked.filter(({ passage }) => passage.kind === 'session')
  const scope = turns[0]?.scope
  if (!scope) return ranked.map((found) => ({ ...found, earlier: [], sequels: [] }))
  const question = parseQuestion(search.question, search.now)
  const asOf = search.filter?.asOf
  const matcher = new Matcher([scope])
  const rarityOfAny = rarityIn(matcher)
  const asked = askedOf(search.question, question, rarityOfAny)
  const rarity = unlessCommon(matcher, rarityOfAny)
  const found = turns.filter((each) => each.scope === scope).map(({ passage }) => passage)
  const trail = { scope, matcher, dialogue: openDialogue(scope, asOf), asked, rarity, asOf, found }
  return inOneRead(scope, () => followBest(trail, ranked, search.question, question))
}

function followBest(trail: Trail, ranked: readonly Found[], text: string, question: Question): Followed[] {
  const { scope, asked, asOf } = trail
  // Only the best turn's store is followed further. A turn of another gets the reply that it had there.
  const dialogueIn = (other: Scope): Dialogue =>
    other === scope ? trail.dialogue : openDialogue(other, asOf)

  const answers = wantsAnswer(text) ? withoutOldQuestions(asked, ranked, dialogueIn) : ranked
  const best = answers
    .filter((each) => each.scope === scope && each.passage.kind !== 'file' && each.passage.kind !== 'symbol')
    .slice(0, ANSWERS_FOLLOWED)
    .map(({ passage }) => passage)
  const [first] = answers
  const starts = unique(
    [fittest(trail, best.filter(isSpeech)), best[0]].filter((start) => start !== undefined),
  )
  const threads = starts
    .filter(({ part }) => part !== 'error')
    .map((start) => ({ start, thread: follow(trail, start) }))
  const leading =
    first && asksOfNow(text, question)
      ? threads.find(
          ({ start, thread }) => isSpeech(start) && goesAhead(trail, thread, first.passage, question),
        )
      : undefined

  const followed = answers.map((each, place): Followed => {
    const { passage } = each
    const isNearTop = place < ANSWERS_FOLLOWED || best.includes(passage)
    const replies = isNearTop && passage.kind === 'session' ? repliesTo(dialogueIn(each.scope), passage) : []
    const own = threads.find((other) => other !== leading && other.start === passage)
    return {
      ...each,
      earlier: own ? requestBehind(trail, passage) : [],
      sequels: sequelsOf(trail, [...reportOf(passage, own?.thread), ...replies], own?.thread),
    }
  })
  return leading ? withLastWordFirst(trail, leading.thread, followed) : followed
}

function withLastWordFirst(trail: Trail, { steps, doubts }: Thread, followed: Followed[]): Followed[] {
  const [last, ...older] = steps.toReversed() as [Step, ...Step[]]
  const { turn } = last
  const others = withStep(trail, last)
  const lead = {
    scope: trail.scope,
    passage: turn,
    earlier: [
      ...older.toReversed().map((step): Sequel => ({ turn: step.turn, bearing: 'earlier' })),
      ...others.filter((other) => inOrder(other, turn) < 0).map((other) => ({ turn: other })),
    ],
    sequels: sequelsOf(
      trail,
      others.filter((other) => inOrder(other, turn) > 0),
      { steps: [last], doubts },
    ),
  }
  const rest = followed
    .filter(({ passage }) => passage.id !== turn.id)
    .map((each) => ({
      ...each,
      isChanged: older.some((step) => step.turn.origin === each.passage.origin && each.scope === trail.scope),
    }))
  return [lead, ...rest]
}

/** "Switched it over" does not say to what, or why. */
function requestBehind({ dialogue }: Trail, turn: Passage): Sequel[] {
  const reports = turn.author !== 'person' && turn.text.length <= SHORT_REPLY && reportsChange(turn.text)
  const request = reports && isSpeech(turn) ? dialogue.request(turn) : undefined
  return request && statesSomething(request.text) ? [{ turn: request }] : []
}

/** A request is often found where it is the assistant's report that has the answer. */
function reportOf(passage: Passage, thread: Thread | undefined): Passage[] {
  const turn = thread?.steps[0]?.turn
  return turn && inOrder(turn, passage) > 0 && turn.text.length <= SHORT_REPLY ? [turn] : []
}

function sequelsOf(trail: Trail, replies: readonly Passage[], thread: Thread | undefined): Sequel[] {
  const later = thread ? [...thread.steps.slice(1).slice(-1), ...thread.doubts] : []
  return unique([...replies, ...later.flatMap((step) => [step.turn, ...withStep(trail, step)])])
    .sort(inOrder)
    .map((turn) => ({ turn, bearing: replies.some(({ seq }) => seq === turn.seq) ? 'reply' : 'change' }))
}

function wantsAnswer(question: string): boolean {
  return (isQuestion(question) || question.endsWith('?')) && !ASKS_WHAT_WAS_ASKED.test(question)
}

function withoutOldQuestions(
  asked: Trail['asked'],
  ranked: readonly Found[],
  dialogueIn: (scope: Scope) => Dialogue,
): Found[] {
  const answers = ranked.flatMap(({ scope, passage }) => {
    const answer = asksTheSame(asked, passage) ? answerTo(dialogueIn(scope), passage) : passage
    return answer ? [{ scope, passage: answer }] : []
  })
  return [...new Map(answers.map((found) => [found.passage.id, found])).values()]
}
