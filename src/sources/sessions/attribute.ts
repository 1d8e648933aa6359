import { SECOND_EDITION } from '../../edition'
import type { Landmark, SessionEvent, Step, Transcript, Turn } from '../../hosts/history/history'
import { MINUTE } from '../../text/time'
import type { RepoRoots, Whereabouts } from './repo-roots'

// Which parts of a transcript belong to this repo:
// - none, if it began in another repo or an unrelated folder, unless that folder is gone and proves to have been ours;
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
  /** The key of the prompt that opened the exchange under way. */
  exchange?: string
  /** The first edition that would have taken the transcript for this repo's. */
  edition?: number | undefined
  /** The worktree that it was held in, if git does not know that as this repo's. */
  lostRoot?: string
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
  /** Returns the top of the vanished worktree of this repo that a transcript began in, if it did. */
  findLostRoot: (transcript: Transcript, start: Step) => string | undefined
  now: number
}

/** An event with the key of the prompt that opened its exchange, where its transcript has one. */
export type Placed = Exclude<SessionEvent, Landmark> & { exchange?: string | undefined; clone?: number }

/** This repo's events from a stretch of a transcript, and where to go on from once they are stored. */
export type Attributed = {
  events: Placed[]
  bookmark: string
  skipped: number
  lostRoot?: string | undefined
  /** Set on the last: `waiting` wants another look even if the transcript does not change. */
  end?: 'read' | 'silent' | 'waiting' | 'elsewhere'
}

/** Yields the events of a transcript that belong to this repo, from a bookmark on, or else from its start. */
export function* attribute(
  transcript: Transcript,
  { bookmark, wasElsewhere }: { bookmark: string; wasElsewhere: boolean },
  attribution: Attribution,
): Generator<Attributed> {
  const start = { ...START, edition: wasElsewhere ? SECOND_EDITION : undefined }
  const sieve = new Sieve(bookmark ? (JSON.parse(bookmark) as Bookmark) : start, attribution)
  let hasDirectory = sieve.cursor !== ''
  for (const step of transcript.read(sieve.cursor)) {
    if (!hasDirectory && step.directory) {
      const where = attribution.roots.locate(step.directory)
      const lostRoot = where === 'outside' ? attribution.findLostRoot(transcript, step) : undefined
      if (lostRoot) sieve.adopt(lostRoot)
      // A subagent may be started anywhere.
      else if (where !== 'this repo' && where !== 'above' && !attribution.isKnown(step.session))
        return yield { events: [], bookmark: '', skipped: 0, end: 'elsewhere' }
      hasDirectory = true
    }
    yield sieve.take(step)
  }
  yield sieve.finish()
}

/** Returns whether an event is the prompt that opens its exchange. */
export function opensExchange(event: Placed | undefined): boolean {
  return event?.type === 'turn' && event.key === event.exchange
}

/** Every edition must draw the same borders between exchanges, since privacy follows them. */
function isPrompt({ speaker, edition }: Turn): boolean {
  return speaker === 'person' && !edition
}

/** Holds each exchange until it is clear whose it is. Held text is never saved: the bookmark stays before it. */
class Sieve {
  readonly #attribution: Attribution
  readonly #state: Bookmark
  #kept: Placed[] = []
  #held: Placed[] = []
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

  adopt(lostRoot: string): void {
    Object.assign(this.#state, { lostRoot, edition: SECOND_EDITION })
  }

  take({ events, cursor, skipped, edition }: Step): Attributed {
    this.#state.edition ??= edition
    const before = { ...this.#state }
    // A secret is one whichever repo its exchange was about.
    for (const event of events)
      if (event.type === 'output') this.#kept.push(event)
      else if (event.type !== 'landmark') this.#add(event, before)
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

  #add(event: Placed, before: Bookmark): void {
    const state = this.#state
    const { isKnown } = this.#attribution
    state.hasEvents = true
    if (event.type === 'turn' && isPrompt(event)) {
      if (this.#heldIsTheirs || state.verdict) this.#judgeHeld()
      state.settled = false
      state.hasPrompt = true
      state.exchange = event.key
    }
    if (this.#held.length >= HELD_EVENTS || this.#heldCharacters >= HELD_CHARACTERS) this.#judgeHeld()
    if (this.#held.length === 0) this.#beforeHeld = { ...before, verdict: state.verdict }
    const placed = { ...event, exchange: state.exchange }
    this.#held.push(placed)
    if (event.type === 'turn') this.#heldCharacters += event.text.length

    const places =
      state.settled || event.edition ? [] : [event.directory, event.type === 'touch' ? event.path : '']
    const signs = places.map((place) => this.#locate(place))
    if (state.settled || signs.includes('this repo')) this.#keepHeld()
    else {
      this.#heldIsTheirs ||= signs.includes('another repo')
      // What a subagent saw reaches its parent, whichever repo its own words are about.
      if (event.type === 'touch' && !state.hasPrompt && isKnown(event.session)) this.#kept.push(placed)
    }
  }

  #locate(path: string): Whereabouts {
    return this.#attribution.roots.including(this.#state.lostRoot).locate(path)
  }

  #judgeHeld(): void {
    if (this.#held.length === 0) return
    if (this.#state.verdict === 'ours' && !this.#heldIsTheirs) this.#keepHeld()
    else {
      if (this.#heldIsTheirs) this.#state.verdict = 'theirs'
      // A file that output showed is no sign of whose the exchange is, but the session has seen it.
      this.#kept.push(
        ...this.#held.filter((event) => event.type === 'touch' && this.#locate(event.path) === 'this repo'),
      )
      this.#clearHeld()
    }
  }

  #keepHeld(): void {
    const last = this.#held.at(-1)
    this.#kept.push(...this.#held)
    if (last && this.#state.verdict === 'theirs') {
      const { session, at, directory, exchange } = last
      this.#kept.push({ type: 'touch', session, at, directory, exchange, path: ELSEWHERE, action: 'read' })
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
    const { edition, lostRoot } = this.#state
    const events = edition ? this.#kept.map((event) => ({ ...event, edition })) : this.#kept
    this.#kept = []
    const bookmark = this.#held.length > 0 ? this.#beforeHeld : this.#state
    return {
      events,
      lostRoot,
      bookmark: bookmark.cursor && JSON.stringify(bookmark),
      skipped: this.#state.skipped,
    }
  }
}
