import { marksOf } from '../facts/marks'
import { LIMITS } from '../limits'
import type { Answer } from '../reply'
import type { Passage } from '../store/memory/passage'
import {
  chunksOfFile,
  commitBySha,
  passageById,
  passagesBeside,
  squashedInto,
} from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { isShaPrefix } from '../text/sha-prefix'
import { toAnswer } from './answer'
import { findLinked } from './link'
import { bestWindow } from './window'

export type Lines = { from: number; to?: number | undefined }

/** Returns the passage with this id or commit sha in full, with its surroundings. */
export function lookUpId(scopes: readonly Scope[], ref: string): Answer | undefined {
  const id = ref.toLowerCase()
  if (!isShaPrefix(id)) return undefined
  for (const scope of scopes) {
    const passage = passageById(scope, id) ?? commitBySha(scope, id)
    if (passage) return inContext(scope, passage)
  }
  return undefined
}

/** Returns the visible lines of a file: those of a range, the chunk around one line, or as many as fit. */
export function lookUpFile(scope: Scope, path: string, lines?: Lines): { answers: Answer[]; next?: string } {
  const chunks = chunksOfFile(scope, path)
  if (lines && lines.to === undefined) {
    // The blank line after a chunk counts as part of it.
    const around = chunks.findLast(
      ({ line, endLine }) => (line ?? 1) <= lines.from && lines.from <= (endLine ?? 1) + 1,
    )
    return { answers: around ? [toAnswer(scope, around)] : [] }
  }
  const { from = 1, to = Infinity } = lines ?? {}
  const answers: Answer[] = []
  let room: number = LIMITS.shownCharacters
  for (const chunk of chunks) {
    const first = chunk.line ?? 1
    if ((chunk.endLine ?? 1) < from || first > to) continue
    if (room <= 0) return { answers, next: `${path}:${first}-${Math.min(to, chunks.at(-1)?.endLine ?? to)}` }
    const linesBefore = Math.max(0, from - first)
    const text = chunk.text
      .split('\n')
      .slice(linesBefore, to - first + 1)
      .join('\n')
    answers.push(toAnswer(scope, chunk, { text, linesBefore }))
    room -= text.length
  }
  return { answers }
}

function inContext(scope: Scope, passage: Passage): Answer {
  const answer = { ...toAnswer(scope, passage), ...marksOf(scope, passage) }
  if (passage.kind === 'symbol') {
    const lines = { from: passage.line ?? 1, to: passage.endLine ?? 1 }
    const [first, ...after] = lookUpFile(scope, passage.ref, lines).answers
    return { ...answer, text: first?.text ?? answer.text, before: [], after }
  }
  // The rest of a commit message belongs to it; a neighbouring turn is only a glimpse.
  const count = { commit: 10, session: 2, file: 1, fact: 0 }[passage.kind]
  const glimpse = (other: Passage): Answer =>
    toAnswer(scope, other, other.kind === 'session' ? bestWindow(other.text, new Map()) : undefined)
  const beside = (side: 'before' | 'after'): Answer[] =>
    passagesBeside(scope, passage, side, count).map(glimpse)
  const linked = findLinked(scope, passage)
  return {
    ...answer,
    ...(linked && { linked: glimpse(linked) }),
    before: [
      ...(passage.kind === 'commit' ? squashedInto(scope, passage.ref).map(glimpse) : []),
      ...beside('before'),
    ],
    after: beside('after'),
  }
}
