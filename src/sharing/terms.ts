import { CURRENT_EDITION } from '../edition'
import { KnosError } from '../errors'
import type { Share } from '../store/access/shares'
import type { CommitPolicy, FactPolicy, FolderGrant } from '../store/memory/scope'
import { oneLine } from '../text/phrases'
import { DAY, readDuration, SECOND } from '../text/time'
import { endOf } from './expiry'

/** The terms of a share, as they are typed. Given any, the others stay as they were. Given none, all start afresh. */
export type TypedTerms = {
  /** `strict`, `related` (the default) or `touching`. */
  commits?: string | undefined
  /** Also share session turns, and facts that the owner has not approved. */
  sessions?: boolean | undefined
  /** `all`, the default for a team, or `approved`, the default for a person. */
  facts?: string | undefined
  /** The default branch, unless given. */
  branch?: string | undefined
  /** How long the grant lasts, such as "7d", or "never" for no expiry, which is the default. */
  duration?: string | undefined
  /** A nickname for the reader, to use from then on. */
  name?: string | undefined
  /** Also write the folders' names on the chain. */
  public?: boolean | undefined
  /** Where the folder was when it was shared. That share moves here, with its terms, commits and facts. */
  movedFrom?: string | undefined
  /** Keep the terms as they were even if none is given. */
  keepTerms?: boolean | undefined
}

export type Expiry = Pick<Share, 'expiresAt' | 'endsAt'>

/** What one folder is about to be shared on. */
export type PlannedShare = {
  grant: FolderGrant
  /** Milliseconds from now, or an expiry that is already settled. */
  lasts: number | Expiry
  published: boolean
  /** The share that these terms take the place of. */
  before: Share | undefined
  /** The share of the folder's old name, which ends with this. */
  moved: Share | undefined
}

/** One term that a share alters, in the words that it is shown in. */
export type TermChange = { path: string; term: string; from: string; to: string }

export const NO_EXPIRY: Expiry = { expiresAt: null, endsAt: null }

const POLICIES: readonly CommitPolicy[] = ['strict', 'related', 'touching']
const LONGEST_MS = 100 * 365 * DAY

export function hasAnyTerm(typed: TypedTerms): boolean {
  const { commits, sessions, facts, branch, duration, name, movedFrom } = typed
  return (
    typed.public === true ||
    typed.keepTerms === true ||
    [commits, sessions, facts, branch, duration, name, movedFrom].some((term) => term !== undefined)
  )
}

export const toPolicy = (typed: string): CommitPolicy => oneOf(POLICIES, typed, 'commits')
export const toFactPolicy = (typed: string): FactPolicy => oneOf(['all', 'approved'], typed, 'facts')

function oneOf<Choice extends string>(choices: readonly Choice[], typed: string, what: string): Choice {
  const choice = choices.find((name) => name === typed.trim().toLowerCase())
  if (choice) return choice
  throw new KnosError('bad_option', `"${oneLine(typed, 30)}" is not a choice of ${what}.`, {
    hint: `Use one of: ${choices.join(', ')}.`,
  })
}

export function toLifetime(typed: string): PlannedShare['lasts'] {
  if (typed.trim().toLowerCase() === 'never') return NO_EXPIRY
  const duration = readDuration(typed) ?? 0
  if (duration >= SECOND && duration <= LONGEST_MS) return duration
  throw new KnosError('bad_duration', `"${oneLine(typed, 30)}" is not a time from a second to 100 years.`, {
    hint: 'Write it as 90m, 12h, 7d or 1y, or as never.',
  })
}

/** Returns a plan's expiry. `chainTime` is the chain's clock, in seconds. */
export function expiryFrom({ lasts }: PlannedShare, now: number, chainTime: number = 0): Expiry {
  if (typeof lasts !== 'number') return lasts
  return {
    // Counted from whichever clock is ahead, or a short grant could be over before it is mined.
    expiresAt: Math.ceil(Math.max(now / SECOND, chainTime) + lasts / SECOND),
    endsAt: Math.ceil((now + lasts) / SECOND) * SECOND,
  }
}

type Terms = FolderGrant & Expiry & Pick<Share, 'published' | 'readerName'>

/** Returns each term in which a share differs from the one that it replaces. */
export function changesBetween(before: Terms | undefined, after: Terms): TermChange[] {
  if (!before) return []
  const [old, now] = [inWords(before, after), inWords(after, after)]
  return Object.entries(now).flatMap(([term, to]) => {
    const from = old[term]
    return from && to && from !== to ? [{ path: after.folder, term, from, to }] : []
  })
}

function inWords(terms: Terms, now: Terms): Record<string, string | undefined> {
  const { folder, commits, sessions, branch, published, readerName, edition = CURRENT_EDITION } = terms
  return {
    folder,
    expiry: endOf(terms) ?? 'never',
    commits,
    facts: sessions ? 'all' : (terms.facts ?? 'approved'),
    sessions: sessions ? 'shared' : 'not shared',
    'session material': sessions
      ? edition < CURRENT_EDITION
        ? 'as an older knos read it'
        : 'all that knos now reads'
      : undefined,
    branch,
    'served from': terms.clone === now.clone ? 'this clone' : 'another clone',
    'facts and sessions': terms.lastClone === now.lastClone ? 'of every clone' : 'of earlier clones',
    public: published ? 'yes' : 'no',
    name: readerName ?? 'none',
  }
}
