import type { Filter } from '../store/memory/gate'
import type { Passage } from '../store/memory/passage'
import { passagesBySeq } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { stemsOf } from '../text/words'
import { directionOf } from './direction'
import type { Candidate } from './find'
import type { Question } from './question'
import { onlyBegins } from './sequels/cues'
import { isSaidBy, quotedSpeaker } from './speaker'

export type Ranked = { scope: Scope; passage: Passage; score: number }

type Read = Ranked & { stems: Set<string> }

/** What a passage gains for having all the question's words side by side. */
const PHRASE_BONUS = 0.1
/** For the speaker that a question has in mind. If it has none, the person's word counts for more than an assistant's. */
const SPEAKER = { meant: 1.25, other: 0.9, person: 1.1 }
/** For having a name of several words just as it was typed. */
const AS_TYPED = 1.25
const LEAST_IN_A_REPLY = 3
/** What another branch did is not how things are here. */
const ON_ANOTHER_BRANCH = 0.5
/** A question about dropping a thing is not answered by the commit that added it, nor the other way round. */
const DIRECTION = { same: 1.3, opposite: 0.7 }
/** For each better answer from the same file or session, and for nearly repeating one. */
const SAME_SOURCE = 0.93
const NEAR_COPY = 0.4
const NEAR_COPY_OVERLAP = 0.75

/** Returns the shortlist in its final order, judged on the full text of each passage. */
export function reread(question: Question, shortlist: readonly Candidate[], filter: Filter): Ranked[] {
  const asked = question.words.flatMap(({ stem, parts }) => (parts.length > 0 ? parts : [stem]))
  const read = [...new Set(shortlist.map(({ scope }) => scope))].flatMap((scope) => {
    const scores = new Map(
      shortlist.filter((hit) => hit.scope === scope).map(({ seq, score }) => [seq, score]),
    )
    return passagesBySeq(scope, [...scores.keys()], filter).map((passage): Read => {
      const stems = stemsOf(passage.text)
      const factor =
        (1 + PHRASE_BONUS * phrasing(asked, stems)) *
        voice(question, passage) *
        heading(question, passage) *
        spelling(question, passage)
      return { scope, passage, stems: new Set(stems), score: (scores.get(passage.seq) ?? 0) * factor }
    })
  })
  // A turn that came in only as the reply to another must have something to say.
  const replies = shortlist.filter(({ isReply }) => isReply)
  const saysEnough = ({ scope, passage, stems }: Read): boolean =>
    !replies.some((reply) => reply.scope === scope && reply.seq === passage.seq) ||
    (stems.size >= LEAST_IN_A_REPLY && !onlyBegins(passage.text))
  return varied(read.filter(saysEnough).sort(byScore)).sort(byScore)
}

function byScore(a: Ranked, b: Ranked): number {
  return b.score - a.score || b.passage.seq - a.passage.seq
}

/** Returns the share of the question's neighbouring words that stand close together in the text too. */
function phrasing(asked: readonly string[], stems: readonly string[]): number {
  const order = new Map(asked.map((stem, at) => [stem, at]))
  const joined = new Set<number>()
  stems.forEach((stem, at) => {
    const place = order.get(stem)
    if (place === undefined) return
    for (const next of stems.slice(at + 1, at + 3)) {
      const other = order.get(next) ?? Number.NaN
      if (Math.abs(other - place) === 1) joined.add(Math.min(other, place))
    }
  })
  return joined.size / Math.max(1, asked.length - 1)
}

function voice({ speaker, words }: Question, passage: Passage): number {
  if (typeof passage.otherBranch === 'string') return ON_ANOTHER_BRANCH
  if (passage.kind !== 'session') return 1
  const name = quotedSpeaker(passage.text)?.toLowerCase()
  if (name && words.some(({ isName }) => isName))
    return words.some(({ typed }) => typed === name) ? SPEAKER.meant : SPEAKER.other
  if (speaker === undefined) return passage.author === 'person' ? SPEAKER.person : 1
  return isSaidBy(passage, speaker) ? SPEAKER.meant : SPEAKER.other
}

function spelling({ name }: Question, { text }: Passage): number {
  return name !== undefined && text.includes(name) ? AS_TYPED : 1
}

function heading({ direction }: Question, { kind, text }: Passage): number {
  const done = direction && kind === 'commit' && directionOf(text.split('\n', 1).join())
  return done ? DIRECTION[done === direction ? 'same' : 'opposite'] : 1
}

/** Lowers what repeats a better answer, and drops what repeats one word for word. */
function varied(ranked: readonly Read[]): Ranked[] {
  const kept: Read[] = []
  for (const item of ranked) {
    const siblings = kept.filter(({ passage }) => passage.ref === item.passage.ref)
    if (siblings.some(({ passage }) => quotes(passage, item.passage) || quotes(item.passage, passage)))
      continue
    if (kept.some(({ passage }) => isSaidAgain(passage, item.passage))) continue
    // Facts that look alike may differ in the one word that matters.
    const isCopy =
      item.passage.kind !== 'fact' && kept.some(({ stems }) => overlap(stems, item.stems) > NEAR_COPY_OVERLAP)
    kept.push({ ...item, score: item.score * SAME_SOURCE ** siblings.length * (isCopy ? NEAR_COPY : 1) })
  }
  return kept.map(({ scope, passage, score }) => ({ scope, passage, score }))
}

/** Returns whether a symbol is all that a chunk has to say. */
function quotes(symbol: Passage, chunk: Passage): boolean {
  return symbol.kind === 'symbol' && chunk.kind === 'file' && symbol.text.trim() === chunk.text.trim()
}

function isSaidAgain(a: Passage, b: Passage): boolean {
  return a.kind === 'session' && a.host === b.host && a.text === b.text
}

function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  if (Math.min(a.size, b.size) <= Math.max(a.size, b.size) * NEAR_COPY_OVERLAP) return 0
  let shared = 0
  for (const stem of a) if (b.has(stem)) shared++
  return shared / (a.size + b.size - shared)
}
