import type { Answer, Held, Reply } from '../../../src/reply'
import { type Child, h } from '../../dom'
import { prose, warning } from '../../parts/states'
import { time } from '../../parts/time'
import type { Match } from './highlight'
import { bearingOn, marks, teammateOf } from './marks'
import { citation, excerpt } from './passage'

/** Returns what an answer's row in the list shows. */
export function answerRow(answer: Answer, among: readonly Answer[], match: Match): Child {
  const { linked } = answer
  const carried = (other: Answer, lead?: string): Child =>
    h(
      'span',
      { class: 'linked' },
      lead && h('b', { class: 'lead-in' }, lead),
      citation(other),
      teammateOf(other) !== teammateOf(answer) && marks(other),
      excerpt(other, match),
    )
  return [
    citation(answer),
    excerpt(answer, match),
    marks(answer, among),
    linked && carried(linked),
    bearingOn(answer).map(({ lead, other }) => carried(other, lead)),
  ]
}

/** Returns all that a reply says besides its answers and the first line of a miss. */
export function replyNotes({ status, answers, message, behind, weak, held, unanswered }: Reply): Child {
  const lines = message?.split('\n').slice(status === 'unreachable' || answers.length > 0 ? 0 : 1) ?? []
  const said = lines.map((line) => h('p', {}, prose(line)))
  return [
    behind && warning(prose('Still catching up with the repo. Ask again, or run `knos point`.')),
    unanswered
      ? warning(h('b', {}, `${unanswered.join(', ')} did not answer, and may know more.`), said)
      : said.length > 0 && h('div', { class: 'aside' }, said),
    weak && h('p', { class: 'aside' }, 'No answer has most of those words. Try other wordings.'),
    held.length > 0 && warning(held.map(heldNote)),
  ]
}

function heldNote({ topic, by, until }: Held): Child {
  return h('p', {}, h('b', {}, topic), ` is held by ${by}. `, time(until, 'left'))
}
