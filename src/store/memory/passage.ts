import type { SourceKind } from '../../reply'
import type { Indexable } from '../../text/terms'

/**
 * What a session holds besides speech: a plan that was shown, a to-do list as a Markdown checklist, or
 * `$ <command>` and the first error lines of a command that failed.
 */
export type SessionPart = 'plan' | 'todos' | 'error'

export type Passage = {
  /** The row number in its memory. It never leaves the process: a counter would reveal hidden rows. */
  seq: number
  id: string
  origin: number
  kind: SourceKind
  /** The sha, session id, path or fact id. */
  ref: string
  at: number
  text: string
  /** Only those that the reader may know of. */
  paths: string[]
  author: string | null
  host: string | null
  /** Null for speech, and for all that is not from a session. */
  part: SessionPart | null
  /** The branch that a session was on, if its host says and the reader may know. */
  branch: string | null
  /** For a commit that the reader's own branch lacks: a branch that has it, or '' if they may not know which. */
  otherBranch?: string | null
  /** For a commit of a branch that was squashed: the sha of the squash. */
  squash?: string | null
  /** Where a chunk's or symbol's text starts, and where the chunk or the whole definition ends. */
  line: number | null
  endLine: number | null
  /** A symbol's name and kind; a fact's subject and kind. */
  name: string | null
  subkind: string | null
  container: string | null
  key: string | null
}

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
)
/** How much of a definition a symbol quotes. */
const SYMBOL_LINES = 8

/** The columns of a Passage but `paths`, from `passages p JOIN origins o` and `PASSAGE_DETAILS`. */
export const PASSAGE_COLUMNS = `
  p.seq, p.id, p.origin, p.kind, o.ref, p.at, o.host, p.part, p.branch, j.author, coalesce(j.text, c.text) AS text,
  c.line AS chunkLine, coalesce(s.line, c.line) AS line, coalesce(s.end_line, c.end_line) AS endLine,
  coalesce(s.name, f.about) AS name, coalesce(s.kind, f.kind) AS subkind, s.container, f.key`

export const PASSAGE_DETAILS = `
  LEFT JOIN journal j ON j.entry = (SELECT min(entry) FROM journal WHERE passage = p.seq)
  LEFT JOIN symbols s ON s.passage = p.seq
  LEFT JOIN chunks c ON c.passage = coalesce(s.chunk, p.seq)
  LEFT JOIN facts f ON f.passage = p.seq`

export type PassageRow = Omit<Passage, 'paths'> & { chunkLine: number | null; paths?: string }

export function toPassage({ chunkLine, paths = '[]', ...row }: PassageRow): Passage {
  const text = row.kind === 'symbol' ? symbolText({ text: row.text, line: chunkLine ?? 1 }, row) : row.text
  return { ...row, text, paths: (JSON.parse(paths) as string[]).sort() }
}

/** Returns the opening lines of a definition. A symbol has no text of its own: it quotes its chunk. */
function symbolText(
  chunk: { text: string; line: number },
  { line, endLine }: Pick<Passage, 'line' | 'endLine'>,
): string {
  const start = (line ?? 1) - chunk.line
  const length = Math.min(SYMBOL_LINES, (endLine ?? 1) - (line ?? 1) + 1)
  return chunk.text
    .split('\n', start + length)
    .slice(start)
    .join('\n')
}

type Described = Pick<Passage, 'kind' | 'ref' | 'at' | 'text'> &
  Partial<Pick<Passage, 'author' | 'name' | 'container' | 'key'>>

/** Returns what a passage is found by. It has only its own words: a neighbour's could be probed. */
export function indexable({ kind, ref, at, text, author, name, container, key }: Described): Indexable {
  const date = new Date(at)
  const month = `${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`
  switch (kind) {
    case 'commit':
      return { text, title: `${author} ${month}` }
    case 'session':
      return { text, title: month }
    case 'file':
      return { text, title: ref }
    case 'symbol':
      return { text: name ?? '', title: container ?? '', defines: name ?? undefined }
    case 'fact':
      return { text, title: `${name ?? ''} ${key ?? ''}` }
  }
}
