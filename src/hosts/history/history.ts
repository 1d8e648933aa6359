import type { Machine } from '../../machine'
import type { SessionPart } from '../../store/memory/passage'

type Moment = {
  /** The host's id for the session. A subagent's events carry its parent's. */
  session: string
  /** Milliseconds since the epoch. It never decreases within a transcript. */
  at: number
  /** Where the agent was working, or '' if the host does not say. */
  directory: string
  /** The first edition that reads it, if that is not the first of all. */
  edition?: number
}

/** Something that the person or the assistant said or showed, or that a failed command printed. */
export type Turn = Moment & {
  type: 'turn'
  /** The same each time the turn is read, from this transcript or from a fork of it. */
  key: string
  speaker: 'person' | 'assistant' | 'tool'
  text: string
  /** Absent for speech. */
  part?: SessionPart
  branch?: string
  /** Written by one of the host's own helpers, such as a guard or a prompt suggester, and so not to be kept. */
  byHelper?: true
}

/** A file that the agent used. Its path is absolute, unless it was not and the directory is unknown. */
export type Touch = Moment & {
  type: 'touch'
  path: string
  action: 'read' | 'edited'
  /** It looks like a path and is not on disk, so it counts only if the repo is known to have had it. */
  doubtful?: true
}

/** A command that ran without error, spelled as it would be in the first line of a failure. */
export type Success = Moment & { type: 'success'; command: string }

/** Text that the model was shown. It is searched for secret values, and never stored. */
export type Output = Moment & { type: 'output'; text: string }

/** A commit of the repo that the session was in. A short hash comes with the commit's subject. */
export type Landmark = Moment & { type: 'landmark'; hash: string; subject?: string; remote?: string }

export type SessionEvent = Turn | Touch | Success | Output | Landmark

/** A stretch of a transcript. */
export type Step = {
  events: SessionEvent[]
  /** The session, and where the agent was working, by the end of it. Either may be ''. */
  session: string
  directory: string
  /** The first edition that reads this transcript, if that is not the first of all. */
  edition?: number | undefined
  /** How many of its records were broken. */
  skipped: number
  /** Resumes after this step. It holds no remembered text, so a purge need not look in it. */
  cursor: string
}

/** The record of one session, or of one subagent. */
export type Transcript = {
  /** For one of many in a database: its name there, and a value that changes when it does. */
  part?: { id: string; stamp: () => string }
  /** Yields what follows the cursor, in bounded memory. It starts over if the record was replaced. */
  read: (cursor?: string) => Iterable<Step>
}

export type Surroundings = {
  machine: Machine
  /** Folders worth trying, for a host that keeps only a hash of its directory. */
  likelyDirectories: readonly string[]
}

/** Yields the transcripts in a file, parents first. Each can be read until the next is asked for. */
export type Reader = (file: string, surroundings: Surroundings) => Iterable<Transcript>

/** How to find and read what one host has kept. */
export type History = {
  /** Returns its files. Every question asks, so it need not look for the subagents of an ignored file. */
  files: (machine: Machine, isIgnored: (file: string) => boolean) => string[]
  /** Puts parents before forks and subagents, lowest first, where the order of `files` does not. */
  rank?: (file: string) => number
  /** Loaded only when a file has changed. */
  reader: () => Promise<Reader>
}
