import type { SourceKind } from '../reply'
import { counted } from './phrases'

/** In the order that counts are listed. */
const NOUNS: Readonly<Record<SourceKind, string>> = {
  commit: 'commit',
  file: 'file',
  symbol: 'symbol',
  session: 'session turn',
  fact: 'fact',
}

/** Returns "3 session turns". */
export function countedKind(count: number, kind: SourceKind): string {
  return counted(count, NOUNS[kind])
}

/** Returns "12 commits, 3 files", leaving out what there is none of. */
export function renderCounts(counts: Readonly<Record<SourceKind, number>>): string {
  return (Object.keys(NOUNS) as SourceKind[])
    .filter((kind) => counts[kind] !== 0)
    .map((kind) => countedKind(Math.abs(counts[kind]), kind))
    .join(', ')
}
