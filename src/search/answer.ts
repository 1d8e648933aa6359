import type { Answer } from '../reply'
import type { Passage } from '../store/memory/passage'
import { fileDate } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import { isoDay, isoTime } from '../text/time'
import type { Window } from './window'

/** A sweeping commit can touch thousands. */
export const MOST_PATHS = 50

/** Returns a passage as a cited answer: the whole of it, or just a window. */
export function toAnswer(
  scope: Scope,
  passage: Passage,
  window: Window = { text: passage.text, linesBefore: 0 },
): Answer {
  const { id, kind, author, host, otherBranch, squash } = passage
  const isCode = kind === 'file' || kind === 'symbol'
  const ref = isCode ? `${passage.ref}:${(passage.line ?? 1) + window.linesBefore}` : passage.ref
  const at = isCode ? fileDate(scope, passage.ref, passage.at) : passage.at
  return {
    id,
    text: window.text,
    paths: passage.paths.slice(0, MOST_PATHS),
    source: {
      kind,
      ref,
      label: labelOf(passage, ref),
      at: isoTime(at),
      ...(author && { author }),
      ...(host && { host }),
      ...(otherBranch && { branch: otherBranch }),
      ...(squash && { squashedInto: squash }),
    },
  }
}

function labelOf(passage: Passage, ref: string): string {
  const { kind, at, host, author, name, subkind } = passage
  switch (kind) {
    case 'commit':
      return `commit ${ref.slice(0, 8)} ${isoDay(at)}${placeOf(passage)}`
    case 'session':
      return `${host} session ${ref.slice(0, 8)} ${isoDay(at)}, ${author}`
    case 'file':
      return ref
    case 'symbol':
      return `${ref} ${subkind} ${name}`
    case 'fact':
      return `${subkind} by ${author} ${isoDay(at)}`
  }
}

function placeOf({ otherBranch, squash }: Passage): string {
  if (squash) return ` (squashed into ${squash.slice(0, 8)})`
  return typeof otherBranch === 'string' ? ` (on ${otherBranch || 'another branch'}, not this branch)` : ''
}
