import { IMPACT_LEVELS } from '../text/terms'
import type { Scope } from './scope'

/** For each passage with a term, `seq * (IMPACT_LEVELS + 1) + impact`, ascending. Not gated. */
export type Postings = readonly number[]

/** Returns a term's postings from the indexes that this reader may use. */
export function readPostings({ memory, reader }: Scope, term: string): Postings {
  const read = (index: string): number[] => {
    const sql = `SELECT json_group_array(doc * ${IMPACT_LEVELS + 1} + col) FROM ${index}_postings WHERE term = ?`
    return JSON.parse(memory.db.value<string>(sql, term) ?? '[]')
  }
  const open = read('words')
  const hidden = reader === 'owner' ? read('private_words') : []
  return hidden.length > 0 ? open.concat(hidden).sort((a, b) => a - b) : open
}

/** Returns how many passages those indexes hold. */
export function indexSize({ memory, reader }: Scope): number {
  return (
    memory.db.value<number>(
      'SELECT sum(passages) FROM index_sizes WHERE private <= ?',
      Number(reader === 'owner'),
    ) ?? 0
  )
}

/** Returns those of the terms that were ever indexed. Check each with `Matcher.knows` before using it. */
export function spellingsAmong({ memory }: Scope, terms: readonly string[]): string[] {
  const sql = 'SELECT term FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))'
  return memory.db.values<string>(sql, JSON.stringify(terms))
}
