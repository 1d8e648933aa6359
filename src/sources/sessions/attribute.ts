import type { SessionEvent, Step, Transcript } from '../../hosts/history/history'
import { MINUTE } from '../../text/time'
import type { RepoRoots } from './repo-roots'

// Which parts of a transcript belong to this repo:
// - none, if it began in another repo or an unrelated folder;
// - otherwise each exchange that took place in the repo or touched a file of it;
// - an exchange with no sign of any repo goes with the one before it or, at the start, the one after.

/** An exchange this fresh may yet turn out to be about another repo. */
const SETTLING_MS = MINUTE
/** How much is held while waiting for a sign. Past either, it is judged without one. */
export const HELD_EVENTS = 2000
export const HELD_CHARACTERS = 8_000_000

/** Stands for whatever a session saw in the exchanges that went to another repo. */
const ELSEWHERE = '/elsewhere'

/** A cursor, with what was known by then. */
type Bookmark = {
  cursor: string
  /** Whose the latest exchange with a sign was. */
  verdict: '' | 'ours' | 'theirs'
  /** The exchange under way is known to be ours. */
  settled: boolean
  hasPrompt: boolean
  hasEvents: boolean
  skipped: number
}

const START: Bookmark = {
  cursor: '',
  verdict: '',
  settled: false,
  hasPrompt: false,
  hasEvents: false,
  skipped: 0,
}

export type Attribution = {
  roots: RepoRoots
  /** Whether the memory already has some of a session. */
  isKnown: (session: string) => boolean
  now: number
}

/** This repo's events from a stretch of a transcript, and where to go on from once they are stored. */
export type Attributed = {
  events: SessionEvent[]
  bookmark: string
  skipped: number
  /** Set on the last: `waiting` wants another look even if the transcript does not change. */
  end?: 'read' | 'silent' | 'waiting' | 'elsewhere'
}

/** Yields the events of a transcript that belong to this repo, from a bookmark on. */
export function* attribute(
  transcript: Transcript,
  bookmark: string,
  attribution: Attribution,
): Generator<Attributed> {
  const sieve = new Sieve(bookmark ? (JSON.parse(bookmark) as Bookmark) : START, attribution)
  let hasDirectory = sieve.cursor !== ''
  for (const step of transcript.read(sieve.cursor)) {
    if (!hasDirectory && step.directory) {
      const where = attribution.roots.locate(step.directory)
      // A subagent may be started anywhere.
      if (where !== 'this repo' && where !== 'above' && !attribution.isKnown(step.session))
        return yield { events: [], bookmark: '', skipped: 0, end: 'elsewhere' }
      hasDirectory = true
    }
    yield sieve.take(step)
  }
  yield sieve.finish()
}

/** Returns whether an event opens an exchange. Every edition must draw the same borders, since privacy follows them. */
export function isPrompt(event: SessionEvent | undefined): boolean {
  return event?.type === 'turn' && event.speaker === 'person' && !event.edition
}

/** Holds each exchange until it is clear whose it is. Held text is never saved: the bookmark stays before it. */
class Sieve {
  readonly #attribution: Attribution
  readonly #state: Bookmark
  #kept: SessionEvent[] = []
  #held: SessionEvent[] = []
  #heldCharacters = 0
  #heldIsTheirs = false
  #beforeHeld = START

  constructor(bookmark: Bookmark, attribution: Attribution) {
    this.#state = { ...bookmark }
    this.#attribution = attribution
  }

  get cursor(): string {
    return this.#state.cursor
  }

  take({ events, cursor, skipped }: Step): Attributed {
    const before = { ...this.#state }
    for (const event of events) this.#add(event, before)
    this.#state.cursor = cursor
    this.#state.skipped += skipped
    return this.#result()
  }

  finish(): Attributed {
    const last = this.#held.at(-1)
    const follows = last && this.#state.verdict === 'ours' && !this.#heldIsTheirs
    const waits = follows && Math.abs(this.#attribution.now - last.at) < SETTLING_MS
    if (follows && !waits) this.#keepHeld()
    return { ...this.#result(), end: waits ? 'waiting' : this.#state.hasEvents ? 'read' : 'silent' }
  }

  #add(event: SessionEvent, before: Bookmark): void {
    const state = this.#state
    const { roots, isKnown } = this.#attribution
    state.hasEvents = true
    if (isPrompt(event)) {
      if (this.#heldIsTheirs || state.verdict) this.#judgeHeld()
      state.settled = false
      state.hasPrompt = true
    }
    if (this.#held.length >= HELD_EVENTS || this.#heldCharacters >= HELD_CHARACTERS) this.#judgeHeld()
    if (this.#held.length === 0) this.#beforeHeld = { ...before, verdict: state.verdict }
    this.#held.push(event)
    if (event.type === 'turn') this.#heldCharacters += event.text.length

    const places =
      state.settled || event.edition ? [] : [event.directory, event.type === 'touch' ? event.path : '']
    const signs = places.map(roots.locate)
    if (state.settled || signs.includes('this repo')) this.#keepHeld()
    else {
      this.#heldIsTheirs ||= signs.includes('another repo')
      // What a subagent saw reaches its parent, whichever repo its own words are about.
      if (event.type === 'touch' && !state.hasPrompt && isKnown(event.session)) this.#kept.push(event)
    }
  }

  #judgeHeld(): void {
    if (this.#held.length === 0) return
    if (this.#state.verdict === 'ours' && !this.#heldIsTheirs) this.#keepHeld()
    else {
      if (this.#heldIsTheirs) this.#state.verdict = 'theirs'
      this.#clearHeld()
    }
  }

  #keepHeld(): void {
    const last = this.#held.at(-1)
    this.#kept.push(...this.#held)
    if (last && this.#state.verdict === 'theirs') {
      const { session, at, directory } = last
      this.#kept.push({ type: 'touch', session, at, directory, path: ELSEWHERE, action: 'read' })
    }
    this.#state.verdict = 'ours'
    this.#state.settled = true
    this.#clearHeld()
  }

  #clearHeld(): void {
    this.#held = []
    this.#heldCharacters = 0
    this.#heldIsTheirs = false
  }

  #result(): Attributed {
    const events = this.#kept
    this.#kept = []
    const bookmark = this.#held.length > 0 ? this.#beforeHeld : this.#state
    return { events, bookmark: bookmark.cursor && JSON.stringify(bookmark), skipped: this.#state.skipped }
  }
}
