import type { SourceKind } from '../../reply'
import { IMPACT_LEVELS } from '../../text/terms'
import { type Filter, gate, PASSAGES } from './gate'
import { type IndexView, type Postings, SLOTS, viewIndex } from './postings'
import { fileDate } from './read-passages'
import type { Scope } from './scope'
import { sql } from './sql'

/** A term to look for, and how much of the question it stands for. */
export type WantedTerm = {
  term: string
  share: number
  /** The term that was really asked for. A stand-in is never weighed as rarer than that. */
  standsFor?: string
}

export type Hit = {
  scope: Scope
  seq: number
  kind: SourceKind
  ref: string
  at: number
  /** The BM25 score that each wanted term gave it. */
  scores: number[]
}

export type Matches = {
  /** The best visible passages. */
  hits: Hit[]
  /** The weight of each wanted term: its share times its rarity. */
  weights: number[]
}

export type MatchOptions = {
  filter?: Filter | undefined
  count: number
}

/** Looks terms up for one question. Postings are raw, so they stay in here: only gated rows come out. */
export class Matcher {
  readonly #views: readonly (IndexView & { scope: Scope })[]
  /** How many passages the reader's words are weighed among. */
  readonly size: number

  constructor(scopes: readonly Scope[]) {
    this.#views = scopes.map((scope) => ({ ...viewIndex(scope), scope }))
    this.size = this.#views.reduce((sum, { size }) => sum + size, 0)
  }

  /** Returns whether any passage has this term, visible or not. Use it to spare work, never to decide a reply. */
  mayKnow(term: string): boolean {
    return this.#spread(term) > 0
  }

  /** Returns whether some passage that the reader sees has this term. */
  knows(term: string): boolean {
    return this.#views.some(({ scope, postings }) => {
      const found = postings(term)
      for (let end = found.length, size = 1; end > 0; end -= size, size *= 8) {
        const seqs = found.slice(Math.max(0, end - size), end).map((posting) => Math.floor(posting / SLOTS))
        if (visibleAmong(scope, seqs, {}, 1).length > 0) return true
      }
      return false
    })
  }

  /** Returns whether more than `most` passages of one scope have this term. */
  isOver(term: string, most: number): boolean {
    return this.#views.some(({ isOver }) => isOver(term, most))
  }

  /** Returns a term's share times its rarity. */
  weightOf({ term, share, standsFor = term }: WantedTerm): number {
    const found = Math.max(this.#spread(term), this.#spread(standsFor))
    return share * Math.log(1 + (this.size - found + 0.5) / (found + 0.5))
  }

  /** Returns the `count` best visible passages of each scope, or of all a hub's slices. The gate runs before that limit. */
  match(wanted: readonly WantedTerm[], { filter = {}, count }: MatchOptions): Matches {
    const weights = wanted.map((term) => this.weightOf(term))
    const indexes = this.#views.map(({ scope, postings }) => ({
      scope,
      lists: wanted.map(({ term }) => postings(term)),
    }))
    const areSlices = indexes.every(({ scope }) => scope.reader === 'teammate')
    const hits = (areSlices ? [indexes] : indexes.map((index) => [index]))
      .flatMap((some) => bestVisible(some, weights, filter, count))
      .map(({ index: { scope, lists }, row: [seq, kind, ref, at] }) => {
        const scores = lists.map(
          (list, term) => ((scope.weight ?? 1) * (weights[term] ?? 0) * impactIn(list, seq)) / IMPACT_LEVELS,
        )
        return { scope, seq, kind, ref, at, scores }
      })
    return { hits, weights }
  }

  #spread(term: string): number {
    return this.#views.reduce((sum, { postings }) => sum + postings(term).length, 0)
  }
}

type Row = [seq: number, kind: SourceKind, ref: string, at: number, id: string]

/** One scope's postings for each wanted term. */
type Index = { scope: Scope; lists: readonly Postings[] }

/** An index, with what is added to each of its `seq` to tell it from those of the others. */
type Placed = Index & { offset: number; end: number }

/** Returns the best passages of some indexes, as if they were one. A copy counts once, and from the first that has it. */
function bestVisible(
  indexes: readonly Index[],
  weights: readonly number[],
  filter: Filter,
  count: number,
): { index: Index; row: Row }[] {
  const placed = sideBySide(indexes)
  const best = new Map<string, { index: Index; row: Row }>()
  for (const batch of bestFirst(placed, weights, count)) {
    const visible = new Map<number, { index: Index; row: Row }>()
    for (const index of placed) {
      const { scope, offset, end } = index
      const seqs = batch.filter((place) => place >= offset && place < end).map((place) => place - offset)
      // Copies take up places in the limit, and there are none within one scope.
      const limit = placed.length === 1 ? count - best.size : count
      if (seqs.length > 0)
        for (const row of visibleAmong(scope, seqs, filter, limit))
          visible.set(offset + row[0], { index, row })
    }
    for (const found of batch.flatMap((place) => visible.get(place) ?? [])) {
      const [, , , , id] = found.row
      if (!best.has(id)) best.set(id, found)
      if (best.size === count) return [...best.values()]
    }
  }
  return [...best.values()]
}

/** The first goes last, since the later place wins a tie. */
function sideBySide(indexes: readonly Index[]): Placed[] {
  let end = 0
  return indexes.toReversed().map((index) => {
    const offset = end
    end += Math.floor(Math.max(0, ...index.lists.map((postings) => postings.at(-1) ?? 0)) / SLOTS) + 1
    return { ...index, offset, end }
  })
}

/** Returns the first `limit` of these passages that pass the gate, in the order given. */
function visibleAmong(scope: Scope, seqs: readonly number[], filter: Filter, limit: number): Row[] {
  const { where, values } = gate(scope, filter)
  const { since = -Infinity, asOf = Infinity } = filter
  // The gate dates everything but files.
  const mayBeFile = filter.kinds?.some((kind) => kind === 'file' || kind === 'symbol') ?? true
  const dated = mayBeFile && (filter.since !== undefined || filter.asOf !== undefined)
  // With a bare variable as its limit, SQLite would compile the statement again at every run.
  const json = sql(scope).value<string>(
    `SELECT json_group_array(json_array(seq, kind, ref, at, id)) FROM (
       SELECT p.seq, p.kind, o.ref, p.at, p.id FROM json_each(@seqs) wanted CROSS JOIN ${PASSAGES}
       WHERE p.seq = wanted.value AND ${where} LIMIT @limit + 0)`,
    { ...values, seqs: JSON.stringify(seqs), limit: dated ? -1 : limit },
  )
  const rows: Row[] = JSON.parse(json ?? '[]')
  if (!dated) return rows
  const inPeriod = ([, kind, ref, at]: Row): boolean => {
    const date = kind === 'file' || kind === 'symbol' ? fileDate(scope, ref, at) : at
    return date >= since && date <= asOf
  }
  return rows.filter(inPeriod).slice(0, limit)
}

/** Yields the place of every passage that has any term, best first and newest among equals, in growing batches. */
function* bestFirst(
  indexes: readonly Placed[],
  weights: readonly number[],
  batch: number,
): Generator<number[]> {
  const scores = new Uint32Array(indexes.at(-1)?.end ?? 0)
  const found: number[] = []
  let best = 0
  for (const { lists, offset } of indexes)
    lists.forEach((postings, term) => {
      // Whole numbers, so that a score and a place pack into one sortable number.
      const weight = Math.ceil((weights[term] ?? 0) * 64) || 1
      for (let at = 0; at < postings.length; at++) {
        const posting = postings[at] ?? 0
        const place = offset + Math.floor(posting / SLOTS)
        const before = scores[place] ?? 0
        if (before === 0) found.push(place)
        scores[place] = before + weight * (posting % SLOTS)
        best = Math.max(best, scores[place] ?? 0)
      }
    })
  // One band of scores at a time: the first is usually enough, and sorting them all would be waste.
  for (let ceiling = best, size = batch; ceiling > 0; ceiling >>= 1) {
    const band: number[] = []
    for (const place of found) {
      const score = scores[place] ?? 0
      if (score <= ceiling && score > ceiling >> 1) band.push(score * 2 ** 32 + place)
    }
    const sorted = Float64Array.from(band).sort().reverse()
    for (let start = 0; start < sorted.length; start += size, size *= 2)
      yield Array.from(sorted.subarray(start, start + size), (packed) => packed % 2 ** 32)
  }
}

function impactIn(postings: Postings, seq: number): number {
  let low = 0
  for (let high = postings.length; low < high; ) {
    const middle = (low + high) >>> 1
    if ((postings[middle] ?? 0) < seq * SLOTS) low = middle + 1
    else high = middle
  }
  const impact = (postings[low] ?? Infinity) - seq * SLOTS
  return impact < SLOTS ? impact : 0
}
