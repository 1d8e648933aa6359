import { requireOwner } from '../access/admit'
import type { Context } from '../access/context'
import { agentScope, ownerScope } from '../access/scopes'
import { vanishedRules } from '../access/vanished'
import { type Presence, presence } from '../claims/presence'
import { teamClaims } from '../claims/team-claims'
import { type Joined, joinedWithoutRepo } from '../remote/joined-folders'
import { SOURCE_KINDS } from '../reply'
import { type SharingStatus, type SharingStatusOptions, sharingStatus } from '../sharing/sharing-status'
import { wasRead } from '../sources/catch-up'
import { judgedCheckout, refresh } from '../sources/refresh'
import { type Claim, type ClaimEvent, recentClaimEvents, visibleClaims } from '../store/memory/claims'
import {
  countSkipped,
  countTiers,
  countVisible,
  type KindCounts,
  type TierCounts,
} from '../store/memory/counts'
import { type HistoryStatus, historyStatus } from '../store/memory/histories'
import { isoTime } from '../text/time'

type ListedClaim = { topic: string; by: string; paths: string[]; until: string }

export type Status = SharingStatus & {
  /** Empty, as are `root` and `folder`, for somebody who has joined an owner and stands in no repo. */
  repo: string
  root: string
  /** Where the memory is kept. */
  folder: string
  /** Whether the repo has been read yet. */
  read: boolean
  behind: boolean
  tiers: TierCounts
  counts: KindCounts
  /** Of those, how many agents cannot see. */
  private: KindCounts
  /** How many files were not read, by reason. */
  skipped: Record<string, number>
  /** Private rules whose files have all gone, to no place that knos could follow. */
  vanished: string[]
  /** What each agent host's history has given. */
  histories: HistoryStatus[]
  /** Who has lately edited which file, claimed or not, newest first. */
  presence: Presence[]
  claims: (ListedClaim & { id: number; since: string })[]
  /** Those held on a team's other machines, as its hub last told of them. */
  teamClaims: ListedClaim[]
  /** Who last stood down or overrode, newest first. */
  claimEvents: (Omit<ClaimEvent, 'at'> & { at: string })[]
}

const RECENT_EVENTS = 20

/** Returns what the memory holds and who is working on what. It never starts the first read of a repo. */
export async function status(context: Context, options: SharingStatusOptions = {}): Promise<Status> {
  requireOwner(context, 'see the status')
  const joined = joinedWithoutRepo(context)
  if (joined) return withoutRepo(joined)
  const checkout = await judgedCheckout(context)
  const { repo, folder } = checkout
  const read = wasRead(checkout)
  const behind = read && !(await refresh(context, checkout))
  const now = context.machine.now()

  const scope = ownerScope(checkout)
  const counts = countVisible(scope)
  const hidden = countVisible(agentScope(checkout))
  for (const kind of SOURCE_KINDS) hidden[kind] = counts[kind] - hidden[kind]
  return {
    repo: repo.name,
    root: repo.root,
    folder,
    read,
    behind,
    ...(await sharingStatus(checkout, options)),
    tiers: countTiers(scope, now),
    counts,
    private: hidden,
    skipped: countSkipped(scope),
    vanished: vanishedRules(checkout),
    histories: historyStatus(scope),
    presence: presence(scope, now),
    claims: visibleClaims(scope, now).map((claim) => ({
      id: claim.id,
      ...listed(claim),
      since: isoTime(claim.since),
    })),
    teamClaims: teamClaims(context.machine, repo).map(listed),
    claimEvents: recentClaimEvents(scope, RECENT_EVENTS).map((event) => ({
      ...event,
      at: isoTime(event.at),
    })),
  }
}

function listed({ topic, holder, paths, until }: Claim): ListedClaim {
  return { topic, by: holder.name, paths, until: isoTime(until) }
}

function withoutRepo(joined: Joined[]): Status {
  const none = { commit: 0, session: 0, file: 0, symbol: 0, fact: 0 }
  return {
    repo: '',
    root: '',
    folder: '',
    read: false,
    behind: false,
    network: null,
    shares: [],
    sales: [],
    teams: [],
    joined,
    tiers: { journal: 0, warm: 0, hot: 0, reference: 0, archive: 0 },
    counts: none,
    private: none,
    skipped: {},
    vanished: [],
    histories: [],
    presence: [],
    claims: [],
    teamClaims: [],
    claimEvents: [],
  }
}
