import type { Answer } from '../reply'
import { oneLine } from './phrases'

const AUTHOR_LENGTH = 40

/** Returns an answer's source in words. Of the kinds with an author, only a commit's label leaves them out. */
export function citation({ source: { kind, label, author } }: Answer): string {
  return kind === 'commit' && author ? `${label} by ${oneLine(author, AUTHOR_LENGTH)}` : label
}

/** Returns the words that introduce a turn which bears on an answer. */
export function leadIn({ bearing }: Answer): string {
  if (bearing === 'change') return 'Later, and may change it'
  if (bearing === 'earlier') return 'Earlier, and may no longer hold'
  return bearing === 'reply' ? 'Said next' : 'After it'
}
