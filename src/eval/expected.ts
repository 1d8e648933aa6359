import { posix } from 'node:path'
import type { Answer } from '../reply'
import { isWithin } from '../repo/paths'
import type { Passage } from '../store/memory/passage'
import { isShaPrefix } from '../text/sha-prefix'
import type { Expected } from './questions'

/** What an answer and a passage have in common. A file's `ref` is its path. */
export type Found = Pick<Passage, 'id' | 'kind' | 'ref' | 'text'>

const withoutLines = (cited: string): string => cited.replace(/:\d+(?:-\d+)?$/, '')
const isCode = ({ kind }: Pick<Found, 'kind'>): boolean => kind === 'file' || kind === 'symbol'
const folded = (text: string): string => text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ')

export function toFound({ id, text, source }: Answer): Found {
  return { id, text, kind: source.kind, ref: isCode(source) ? withoutLines(source.ref) : source.ref }
}

/** Returns the test of whether something is what was expected. A commit that touched a path is not that path. */
export function matcher({ source, says }: Expected): (found: Found) => boolean {
  const words = says && folded(says)
  const isFrom = source === undefined ? () => true : sourceMatcher(source)
  return (found) => isFrom(found) && (!words || folded(found.text).includes(words))
}

function sourceMatcher(source: string): (found: Found) => boolean {
  const path = posix.normalize(withoutLines(source).replaceAll('\\', '/').normalize()).replace(/\/$/, '')
  const prefix = isShaPrefix(source.toLowerCase()) ? source.toLowerCase() : undefined
  return (found) =>
    found.id === source ||
    (isCode(found)
      ? isWithin(found.ref, path)
      : found.ref === source || (prefix !== undefined && found.ref.startsWith(prefix)))
}

/** Returns `lib/view.js`, or `History.md "no longer"`. */
export function describeExpected({ source, says }: Expected): string {
  return [source, says && `"${says}"`].filter(Boolean).join(' ')
}
