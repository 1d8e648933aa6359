import type { StoredEvidence } from './facts'
import type { SessionPart } from './passage'

/** What one owner shares with a team is a set of items: each is one origin, with its visible passages. */
export type SliceItem = ItemName & (FileItem | CommitItem | SessionItem | FactItem)

/** `key` names an item for as long as it exists, and `digest` changes with its content. Neither can be guessed. */
export type ItemName = { key: string; digest: string }

export type ItemKind = SliceItem['kind']

export type SliceSymbol = {
  name: string
  kind: string
  container: string | null
  line: number
  endLine: number
}

export type SliceChunk = {
  text: string
  line: number
  endLine: number
  imports: string[]
  symbols: SliceSymbol[]
}

export type FileItem = {
  kind: 'file'
  path: string
  blob: string
  at: number
  trees: string[]
  chunks: SliceChunk[]
}

export type CommitItem = {
  kind: 'commit'
  sha: string
  at: number
  trees: string[]
  /** Only those inside the grants. */
  paths: string[]
  /** What else it touched, which the gate needs to know: only tests and the like, or other files too. */
  beyond: 'companions' | 'others' | null
  isShallow: boolean
  author: string
  texts: string[]
}

export type SliceTurn = { id: string; at: number; author: string; text: string; part: SessionPart | null }

export type SessionItem = {
  kind: 'session'
  session: string
  host: string
  at: number
  paths: { path: string; edited: boolean }[]
  /** The granted folders that its session had touched by then. It is served only while all of them are. */
  folders: string[]
  turns: SliceTurn[]
}

/** All of a fact that its author signs. `id` is the author's own for it. */
export type SharedFact = {
  id: string
  text: string
  kind: string
  about: string | null
  key: string | null
  paths: string[]
  author: string
  at: number
  /** When it was last written. Of two facts in dispute, the later one stands first. */
  affirmedAt: number
  approved: boolean
  corrects: string[]
}

export type SignedFact = { fact: SharedFact; signature: `0x${string}` }

export type FactItem = { kind: 'fact'; evidence: StoredEvidence[] } & SignedFact
