import { notesOn } from '../store/memory/notes'
import type { Passage } from '../store/memory/passage'
import { branchesSince, recentSessions } from '../store/memory/read-sessions'
import type { Scope } from '../store/memory/scope'
import { DAY } from '../text/time'
import type { Recap } from './recap'
import { recap, recapAll } from './recap'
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
  /** Other sessions that were left unfinished, here and on other branches. */
  unfinished: Recap[]
}

/** How many of a branch's sessions are looked at, and how many other branches. */
const SESSIONS = 8
const BRANCHES = 5
const NOTES = 3
/** Work that was left this long before the latest is no longer news. */
const ABANDONED_AFTER = 21 * DAY

/** Returns where work stopped, from what the reader sees. */
export function whereStopped(scope: Scope, worktree: Worktree): Stop {
  const { branch, uncommitted, hasBranch } = shownWorktree(scope, worktree)
  const sessions = new Set([
    ...recentSessions(scope, { count: SESSIONS }),
    ...(branch === undefined ? [] : recentSessions(scope, { count: SESSIONS / 2, branch })),
  ])
  const recent = recapAll(scope, [...sessions]).filter((each) => each.request || didWork(each))
  // Not every host records the branch, and such a session may well have been on this one.
  const here = recent.filter((each) => branch === undefined || (each.branch ?? branch) === branch)
  const candidates = here.length > 0 ? here : recent
  const oldest = (candidates[0]?.last.at ?? 0) - ABANDONED_AFTER
  const main = candidates.find((each) => didWork(each) && each.last.at >= oldest) ?? candidates[0]

  const isLeft = (each: Recap): boolean => each !== main && each.outcome !== 'answered' && didWork(each)
  const wasTakenUp = ({ edited, last }: Recap): boolean =>
    here.some((other) => other.last.at > last.at && other.edited.some((path) => edited.includes(path)))
  const earlier = here.filter((each) => isLeft(each) && each.last.at >= oldest && !wasTakenUp(each))
  const elsewhere = branchesSince(scope, (recent[0]?.last.at ?? 0) - ABANDONED_AFTER, Infinity)
    .filter((name) => name !== branch && hasBranch(name))
    .slice(0, BRANCHES)
    .flatMap((name) => lastWorkOn(scope, name) ?? [])
    .filter(
      (each) =>
        each.session !== main?.session &&
        isLeft(each) &&
        !earlier.some(({ session }) => session === each.session),
    )

  // A note is for whoever comes next, so it has had its turn once two more sessions have worked here.
  const isFresh = ({ at }: Passage): boolean =>
    here.filter((each) => didWork(each) && (each.opening ?? each.last).at > at).length < 2
  return {
    branch,
    notes: notesOn(scope, worktree.branch).filter(isFresh).slice(0, NOTES),
    main,
    since: candidates[0] === main ? undefined : candidates[0],
    uncommitted,
    unfinished: [...earlier, ...elsewhere],
  }
}

/** A quick question, asked after the day's work, must not hide that work. */
function didWork({ edited, outcome }: Recap): boolean {
  return edited.length > 0 || outcome === 'failing' || outcome === 'unfinished'
}

function lastWorkOn(scope: Scope, branch: string): Recap | undefined {
  for (const session of recentSessions(scope, { count: 3, branch })) {
    const found = recap(scope, session)
    if (found?.branch === branch && didWork(found)) return found
  }
  return undefined
}
