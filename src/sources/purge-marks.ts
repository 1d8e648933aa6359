import type { Project } from '../project/project'
import { keysOf } from '../store/access/former-keys'
import { readPurgeMarks } from '../store/access/purged'
import { keyedId } from '../store/memory/ids'
import { allNamesOf } from '../store/memory/renames'

/** Shorter lines, such as a closing brace, say nothing and recur everywhere. */
const SHORTEST_MARKED_LINE = 8

/** Recognises text that was purged, from keyed hashes alone. */
export type Purged = {
  text(text: string): boolean
  /** Returns a test for the purged lines of a file, if it has any under this name or an earlier one. */
  linesOf(path: string): ((line: string) => boolean) | undefined
}

/** Returns the marks that keep a text out. A file's lines are marked too, since an edit moves chunk borders. */
export function marksFor({ store }: Project, text: string, paths: readonly string[]): string[] {
  const lines = text.split('\n').map((line) => line.trim())
  const marked = lines.filter((line) => line.length >= SHORTEST_MARKED_LINE)
  return [
    keyedId(store, 'purged text', text),
    ...paths.map((path) => keyedId(store, 'purged path', path)),
    ...paths.flatMap((path) => marked.map((line) => keyedId(store, 'purged line', path, line))),
  ]
}

export function loadPurged({ access, store }: Project): Purged {
  const marks = readPurgeMarks(access)
  const keys = marks.size > 0 ? keysOf({ access, store }) : []
  const has = (...parts: string[]): boolean => keys.some((key) => marks.has(keyedId(key, ...parts)))
  return {
    text: (text) => has('purged text', text),
    linesOf(path): ((line: string) => boolean) | undefined {
      const names =
        marks.size > 0
          ? [path, ...allNamesOf(store, path, 'earlier')].filter((name) => has('purged path', name))
          : []
      return names.length > 0
        ? (line) => names.some((name) => has('purged line', name, line.trim()))
        : undefined
    },
  }
}
