import { keyedId } from './ids'
import type { Store } from './store'

/** What a chunk or a symbol is known by within its file. */
export type FilePart =
  { kind: 'file'; text: string } | { kind: 'symbol'; name: string; container?: string | null | undefined }

/**
 * Returns a function that gives the ids of a file's parts, asked in order. Ids leave line numbers out,
 * so that they survive an edit higher up. Repeats are told apart by count.
 */
export function fileIdMaker(store: Store, path: string): (part: FilePart) => string {
  const seen = new Map<string, number>()
  return (part) => {
    const text = part.kind === 'file' ? part.text : `${part.container ?? ''} ${part.name}`
    const repeats = seen.get(text) ?? 0
    seen.set(text, repeats + 1)
    return keyedId(store, part.kind, path, text, String(repeats))
  }
}
