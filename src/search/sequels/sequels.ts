import type { Found } from '../../facts/newer-first'
import type { Passage } from '../../store/memory/passage'
import { type Intent, parseQuestion } from '../question'
import type { Search } from '../rank'
import { SHORT_REPLY } from './changes'
import { isQuestion, reportsChange, statesSomething } from './cues'
import { openDialogue } from './dialogue'
import { follow, type Sequel, type Trail } from './follow'
import { answerTo, asksTheSame } from './old-questions'
import { repliesTo } from './replies'
import { askedForms, countAsked } from './subject'

export type Followed = Found & {
  sequels: Sequel[]
  /** What the person said, where the answer only reports that it was done. */
  request?: Passage | undefined
}

/** Further down, an answer is a lead and not the answer, and following each would be slow. */
const ANSWERS_FOLLOWED = 5
const ASKS_WHAT_WAS_ASKED = /\b(?:i|we) (?:ever |already )?ask(?:ed)?\b/i

/** Returns the ranking with old questions replaced by their answers, and the best answers with what came of them. */
export function withSequels(ranked: readonly Found[], search: Search): Followed[] {
  const turns = ranked.filter(({ passage }) => passage.kind === 'session')
  const scope = turns[0]?.scope
  if (!scope) return ranked.map((found) => ({ ...found, sequels: [] }))
  const question = parseQuestion(search.question, search.now)
  const asOf = search.filter?.asOf
  const found = turns.map(({ passage }) => passage)
  const trail = { scope, dialogue: openDialogue(scope, asOf), asked: askedForms(question), asOf, found }

  const answers = wantsAnswer(search.question) ? withoutOldQuestions(trail, ranked) : ranked
  const [first] = answers
  const followed = answers
    .filter((each) => each.scope === scope && each.passage.kind !== 'file' && each.passage.kind !== 'symbol')
    .slice(0, ANSWERS_FOLLOWED)
  const [fullest] = followed
    .filter(({ passage }) => passage.kind === 'session')
    .map((each) => ({ each, words: wordsAsked(trail, each.passage) }))
    .sort((a, b) => b.words - a.words)
  const all = answers.map((each): Followed => {
    const depth = each === first || each === fullest?.each ? 'search' : 'glance'
    if (!followed.includes(each)) return { ...each, sequels: [] }
    const request = depth === 'search' ? requestBehind(trail, each.passage) : undefined
    return { ...each, request, sequels: follow(trail, each.passage, depth) }
  })

  // What was argued over is likelier to be what is asked than something that only has the words.
  const argued = all.find(({ passage, sequels }) => passage === fullest?.each.passage && sequels.length > 0)
  const leads = first && argued && (fullest?.words ?? 0) >= wordsToLead(trail, first.passage, question.intent)
  return leads ? [argued, ...all.filter((each) => each !== argued)] : all
}

/** "Switched it over" does not say to what, or why. */
function requestBehind({ dialogue }: Trail, turn: Passage): Passage | undefined {
  const reports =
    turn.kind === 'session' &&
    turn.author !== 'person' &&
    turn.text.length <= SHORT_REPLY &&
    reportsChange(turn.text)
  const request = reports ? dialogue.request(turn) : undefined
  return request && statesSomething(request.text) ? request : undefined
}

function wantsAnswer(question: string): boolean {
  return (isQuestion(question) || question.endsWith('?')) && !ASKS_WHAT_WAS_ASKED.test(question)
}

function withoutOldQuestions({ asked, dialogue }: Trail, ranked: readonly Found[]): Found[] {
  const answers = ranked.flatMap(({ scope, passage }) => {
    const answer = asksTheSame(asked, passage) ? answerTo(dialogue, passage) : passage
    return answer ? [{ scope, passage: answer }] : []
  })
  return [...new Map(answers.map((found) => [found.passage.id, found])).values()]
}

/** A turn is read with the replies to it. */
function wordsAsked({ asked, dialogue }: Trail, passage: Passage): number {
  const replies = passage.kind === 'session' ? repliesTo(dialogue, passage) : []
  return countAsked(asked, [passage, ...replies].map(({ text }) => text).join('\n'))
}

/** Returns how many of the question's words a turn needs to go ahead of the best answer. */
function wordsToLead(trail: Trail, best: Passage, intent: Intent): number {
  const words = wordsAsked(trail, best)
  if (best.kind === 'fact' || best.kind === 'symbol') return Infinity
  // A chunk is long enough to have a word or two by chance.
  return best.kind === 'file' && intent !== 'where' ? Math.max(words - 1, trail.asked.length / 2) : words
}
