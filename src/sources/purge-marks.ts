import type { Workspace } from '../project/projects'
import { namesOf } from '../store/access/rules'
import { keyedId } from '../store/memory/ids'
import { readPurgeMarks } from '../store/memory/purge'

/** Shorter lines, such as a closing brace, say nothing and recur everywhere. */
const SHORTEST_MARKED_LINE = 8

/** Recognises text that was purged, from keyed hashes alone. */
export type Purged = {
  text(text: string): boolean
  /** Returns a test for the purged lines of a file, if it has any under this name or an earlier one. */
  linesOf(path: string): ((line: string) => boolean) | undefined
}

/** Returns the marks that keep a text out. A file's lines are marked too, since an edit moves chunk borders. */
export function marksFor({ memory }: Workspace, text: string, paths: readonly string[]): string[] {
  const lines = text.split('\n').map((line) => line.trim())
  const marked = lines.filter((line) => line.length >= SHORTEST_MARKED_LINE)
  return [
    keyedId(memory, 'purged text', text),
    ...paths.map((path) => keyedId(memory, 'purged path', path)),
    ...paths.flatMap((path) => marked.map((line) => keyedId(memory, 'purged line', path, line))),
  ]
}

export function loadPurged({ access, memory }: Workspace): Purged {
  const marks = readPurgeMarks(access)
  const has = (...parts: string[]): boolean => marks.size > 0 && marks.has(keyedId(memory, ...parts))
  return {
    text: (text) => has('purged text', text),
    linesOf(path): ((line: string) => boolean) | undefined {
      const names =
        marks.size > 0
          ? [path, ...namesOf(memory.db, path, 'earlier')].filter((name) => has('purged path', name))
          : []
      return names.length > 0
        ? (line) => names.some((name) => has('purged line', name, line.trim()))
        : undefined
    },
  }
}
