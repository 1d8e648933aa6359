import type { Passage } from '../../store/memory/passage'
import { stemsOf } from '../../text/words'
import { type Asked, type Clause, type Rarity, shareAsked } from './asked'
import { sentencesOf } from './cues'
import { SHORT_REPLY } from './exchange'
import { type Quantity, quantitiesIn } from './quantities'

/** What an exchange said on the question, and so what a later one would have to touch. */
export type Subject = {
  /** The turns of that exchange. */
  turns: readonly Passage[]
  /** The one that says it best, and how well. */
  turn: Passage
  fit: number
  /** The stems that it brought in, each with how surely a text that has it speaks of the same thing. */
  words: Map<string, number>
  /** Its numbers, of the kind that was asked for. */
  quantities: Quantity[]
}

const MOST_WORDS = 16
const MOST_CLAUSES = 60
const FOR_A_NUMBER = 0.3
const QUOTED = /`[^`\n]{1,40}`|"[^"\n]{1,30}"/
const NUMBER_OR_CODE = /\b\d\w+|\b\w+(?:[_./]\w+)+|\b[A-Za-z][a-z]*[A-Z]\w*/
const NAME = /(?<=[a-z,:;] )[A-Z]\w+/
const CHOSEN = /(?<=\b(?:[Uu]s(?:e|es|ing)|with|via|through) (?:the |an? )?)[\w-]+/
const VALUE = new RegExp([QUOTED, NUMBER_OR_CODE, NAME, CHOSEN].map(({ source }) => source).join('|'), 'g')
/** Someone who takes a choice back tends to name it. The words around it say less. */
const FOR_A_WORD = { stated: 0.65, near: 0.3 }
/** Said of any work at all, though a small memory may have each only once. */
const EVERYDAY = new Set(
  stemsOf(`use add make set get go let keep need want think suggest recommend propose done ok okay yes good fine now new
    one like work change update test pass run file code fix thanks instead actually still see look right way sure
    kb mb gb`),
)

/** Returns what these turns say on the question. One reply often settles several things, so it goes by clauses. */
export function subjectOf(asked: Asked, turns: readonly Passage[], rarity: Rarity): Subject | undefined {
  const clauses = turns.map((turn) => ({ ...bestClause(asked, turn), turn }))
  // Among equals, the assistant's account of what it did is more exact than the request.
  const bestFirst = clauses.toReversed().sort((a, b) => b.fit - a.fit)
  const [best] = bestFirst
  if (!best) return undefined
  const said = clauses
    // A request often leaves the choice to the assistant.
    .filter(
      ({ fit, turn }) =>
        fit >= best.fit / 2 || (best.turn.author === 'person' && turn.text.length <= SHORT_REPLY),
    )
    .map(({ text }) => text)
    .join('\n')
  const values = new Set(stemsOf(said.match(VALUE)?.join(' ') ?? ''))
  const stated = new Set(best.turn.author === 'person' ? [] : stemsOf(best.text))
  const words = wordsBrought(asked, [...values, ...stated, ...stemsOf(said)])
    .slice(0, MOST_WORDS)
    .map((stem): [string, number] => [
      stem,
      values.has(stem)
        ? Math.sqrt(rarity(stem))
        : rarity(stem) * FOR_A_WORD[stated.has(stem) ? 'stated' : 'near'],
    ])
  const numbers =
    bestFirst
      .filter((clause) => clause === best || clause.fit > FOR_A_NUMBER)
      .map(({ text }) => numbersAsked(asked, text))
      .find(({ length }) => length > 0) ?? []
  const quantities = numbers.filter(({ measure }) => measure === numbers[0]?.measure)
  return { turns, turn: best.turn, fit: best.fit, words: new Map(words), quantities }
}

/** Returns the stems that say more than the question does. */
export function wordsBrought({ words }: Asked, stems: readonly string[]): string[] {
  return [...new Set(stems)].filter(
    (stem) => !EVERYDAY.has(stem) && !words.some(({ forms }) => forms.includes(stem)),
  )
}

/** Returns how well a text would do as the answer: it has the question's words, and a number if one is asked for. */
export function fitOf(asked: Asked, text: string): number {
  return shareAsked(asked, [text]) + (numbersAsked(asked, text).length > 0 ? FOR_A_NUMBER : 0)
}

/** Returns the numbers in a text that could answer the question. */
export function numbersAsked({ measures }: Asked, text: string): Quantity[] {
  return measures.length === 0 ? [] : quantitiesIn(text).filter(({ measure }) => measures.includes(measure))
}

/** Returns a short turn whole. A long one has some words by chance, so only its best two clauses count. */
export function gistOf(asked: Asked, turn: Passage): string {
  if (turn.text.length <= SHORT_REPLY) return turn.text
  const [first, second] = clausesOf(asked, turn)
  return `${first?.text ?? ''}\n${second?.text ?? ''}`
}

/** Returns the clause of a turn that would best do as the answer. */
export function bestClause(asked: Asked, turn: Passage): Clause {
  return clausesOf(asked, turn)[0] ?? { text: '', fit: 0 }
}

function clausesOf(asked: Asked, { id, text }: Passage): Clause[] {
  const clauses =
    asked.read.get(id) ??
    sentencesOf(text)
      .flatMap((sentence) => sentence.split(/, and |; /))
      .slice(0, MOST_CLAUSES)
      .map((clause) => ({ text: clause, fit: fitOf(asked, clause) }))
      .sort((a, b) => b.fit - a.fit)
  asked.read.set(id, clauses)
  return clauses
}
