import type { Bearing } from '../../reply'
import type { Passage } from '../../store/memory/passage'
import type { Scope } from '../../store/memory/scope'
import { changesTo, inOrder, isTakingBack } from './changes'
import type { Dialogue } from './dialogue'
import { rareAmong, reworksOf, turnsOn } from './look-further'
import { repliesTo } from './replies'
import { type Subject, subjectOf } from './subject'

/** A later turn without which an answer would mislead. */
export type Sequel = { turn: Passage; bearing: Bearing }

/** What following needs. `found` is the turns that the question found. */
export type Trail = {
  scope: Scope
  dialogue: Dialogue
  asked: Subject['asked']
  asOf: number | undefined
  found: Passage[]
}

/** A glance looks among the turns that were found. A change may share no word with the question, so a search looks further. */
export type Depth = 'glance' | 'search'

/** Returns what came of a turn, commit or fact, in the order that it was said. */
export function follow(trail: Trail, passage: Passage, depth: Depth): Sequel[] {
  const replies = passage.kind === 'session' ? repliesTo(trail.dialogue, passage) : []
  // A request often leaves the choice to the assistant.
  const { next, closing } = trail.dialogue
  const isRequest = passage.author === 'person' && passage.kind === 'session'
  const response = isRequest ? [next(passage), closing(passage)].filter((turn) => turn !== undefined) : []
  const said = unique([passage, ...response, ...replies])
  const changes = passage.part === 'error' ? [] : changesOf(trail, said, depth)
  // A second change may name only what the first one chose.
  const last = depth === 'search' ? changes.filter(isTakingBack).sort(inOrder).slice(-1) : []
  const again = changesOf(trail, last, depth).filter(isTakingBack)
  return unique([...replies, ...changes, ...again])
    .sort(inOrder)
    .map((turn) => ({ turn, bearing: replies.includes(turn) ? 'reply' : 'change' }))
}

function changesOf({ scope, dialogue, asked, asOf, found }: Trail, said: Passage[], depth: Depth): Passage[] {
  const [first] = said
  if (!first) return []
  const subject = subjectOf(
    asked,
    said.map(({ text }) => text),
  )
  if (depth === 'glance') return changesTo(dialogue, first, subject, found)
  const reworks = reworksOf(scope, said, asOf)
  const pool = [
    ...found,
    ...dialogue.soonAfter(first),
    ...reworks,
    ...turnsOn(scope, subject, { since: first.at, asOf }),
  ]
  const looked = { rare: rareAmong(scope, subject, asOf), reworked: reworks.map(({ origin }) => origin) }
  return changesTo(dialogue, first, { ...subject, ...looked }, unique(pool))
}

function unique(turns: readonly Passage[]): Passage[] {
  return turns.filter(({ seq }, at) => turns.findIndex((other) => other.seq === seq) === at)
}
