import { notesOn } from '../store/memory/notes'
import type { Passage } from '../store/memory/passage'
import type { SessionEnd } from '../store/memory/read-sessions'
import { branchesSince, editsOf, endsOf, recentSessions } from '../store/memory/read-sessions'
import type { Scope } from '../store/memory/scope'
import { DAY } from '../text/time'
import type { Recap } from './recap'
import { recap } from './recap'
import type { Worktree } from './worktree'
import { shownWorktree } from './worktree'

/** Where work stands, for somebody about to start in a worktree. */
export type Stop = {
  branch: string | undefined
  notes: Passage[]
  /** The session to carry on from. */
  main: Recap | undefined
  /** The latest session, if it came after that one and only talked. */
  since: Recap | undefined
  uncommitted: string[]
  /** Other sessions that were left unfinished, here and on other branches. Each is worked out when it is asked for. */
  unfinished: Iterable<Recap>
}

/** How many of a branch's sessions are looked at, and how many other branches. */
const SESSIONS = 8
const BRANCHES = 10
const EARLIER_HERE = 2
const NOTES = 3
/** Work that was left this long before the latest is no longer news. */
const ABANDONED_AFTER = 21 * DAY

/** Returns where work stopped, from what the reader sees. */
export function whereStopped(scope: Scope, worktree: Worktree): Stop {
  const { branch, uncommitted, hasBranch } = shownWorktree(scope, worktree)
  const latest = recentSessions(scope, { count: SESSIONS })
  const onBranch = branch === undefined ? [] : recentSessions(scope, { count: SESSIONS / 2, branch })
  const recent = endsOf(scope, [...new Set([...latest, ...onBranch])])
  const recapOf = recapper(scope, recent)
  // Not every host records the branch, and such a session may well have been on this one.
  const here = recent.filter((end) => branch === undefined || (end.branch ?? branch) === branch)
  const candidates = here.some(recapOf) ? here : recent
  const newest = candidates.find(recapOf)
  const oldest = (newest?.at ?? 0) - ABANDONED_AFTER
  const chosen = candidates.find((end) => end.at >= oldest && didWork(recapOf(end))) ?? newest
  const main = chosen && recapOf(chosen)

  function* unfinished(): Generator<Recap> {
    const given = new Set([main?.session])
    const isNews = (each: Recap | undefined): each is Recap =>
      didWork(each) && each?.outcome !== 'answered' && !given.has(each?.session)
    const editedSince = new Set<string>()
    for (const end of here.filter(({ at }) => at >= oldest)) {
      if (given.size > EARLIER_HERE) break
      const edited = editsOf(scope, end.session).map(({ path }) => path)
      // A later session that edited the same files has taken the work up.
      const each = edited.some((path) => editedSince.has(path)) ? undefined : recapOf(end)
      for (const path of edited) editedSince.add(path)
      if (!isNews(each)) continue
      given.add(each.session)
      yield each
    }
    const others = branchesSince(scope, (recent[0]?.at ?? 0) - ABANDONED_AFTER).filter(
      (name) => name !== branch,
    )
    for (const name of others.filter(hasBranch).slice(0, BRANCHES)) {
      const each = lastWorkOn(scope, name)
      if (isNews(each)) yield each
    }
  }

  // A note is for whoever comes next, so it has had its turn once two more sessions have worked here.
  const isFresh = ({ at }: Passage): boolean =>
    here.filter((end) => end.at > at && didWork(recapOf(end)) && (recapOf(end)?.opening ?? end).at > at)
      .length < 2
  return {
    branch,
    notes: notesOn(scope, worktree.branch).filter(isFresh).slice(0, NOTES),
    main,
    since: newest && newest !== chosen ? recapOf(newest) : undefined,
    uncommitted,
    unfinished: unfinished(),
  }
}

/** Returns what recaps each of these sessions once. It gives nothing for one that only asked where work stopped. */
function recapper(scope: Scope, ends: readonly SessionEnd[]): (end: SessionEnd) => Recap | undefined {
  const known = new Map<SessionEnd, Recap | undefined>()
  return (end) => {
    if (!known.has(end)) {
      const later = ends.slice(0, ends.indexOf(end)).filter(({ branch }) => branch === end.branch)
      const found = recap(scope, end.session, { later: later.map(({ session }) => session) })
      known.set(end, found?.request || didWork(found) ? found : undefined)
    }
    return known.get(end)
  }
}

/** A quick question, asked after the day's work, must not hide that work. */
function didWork(each: Recap | undefined): boolean {
  return (
    each !== undefined &&
    (each.edited.length > 0 || each.outcome === 'failing' || each.outcome === 'unfinished')
  )
}

function lastWorkOn(scope: Scope, branch: string): Recap | undefined {
  for (const session of recentSessions(scope, { count: 3, branch })) {
    const found = recap(scope, session)
    if (found?.branch === branch && didWork(found)) return found
  }
  return undefined
}
