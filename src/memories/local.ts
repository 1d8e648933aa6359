import type { Context } from '../access/context'
import { everyAnswer, type Read, readingFor } from '../access/view'
import { PERSON, renew, standingOf } from '../claims/standing'
import { isAbout } from '../claims/work'
import type { Workspace } from '../project/projects'
import type { Reply } from '../reply'
import { commitSource, worktreeSource } from '../sources/catch-up'
import { filesChanged } from '../sources/freshness'
import { readSources, refresh, refreshBranches } from '../sources/refresh'
import type { FolderGrant } from '../store/memory/scope'
import { answerAroundClaims } from './around-claims'

/** Returns the reply from this machine's memory: for the caller, or with `grants`, for a teammate. */
export async function readHere<Result extends Reply>(
  context: Context,
  workspace: Workspace,
  read: Read<Result>,
  grants?: readonly FolderGrant[],
): Promise<Result | Reply> {
  const current = await refresh(context, workspace)
  if (grants) {
    await refreshBranches(context, workspace, grants)
    return answerFor(context, workspace, read, grants)
  }
  let reply = answerFor(context, workspace, read)
  // A cited line must be true now, though the last look for changes may be two seconds old.
  const cited = everyAnswer(reply.answers).filter(
    ({ source }) => source.kind !== 'commit' && source.kind !== 'session',
  )
  const paths = [
    ...cited.flatMap((answer) => answer.paths),
    ...(reply.status === 'answered' ? (read.pathsOf?.(reply as Result) ?? []) : []),
  ]
  if (paths.length > 0 && filesChanged(workspace, paths)) {
    // Commits too: one of them may have moved a private file.
    await readSources(context, workspace, [commitSource, worktreeSource])
    reply = answerFor(context, workspace, read)
  }
  return current ? reply : { ...reply, behind: true }
}

function answerFor<Result extends Reply>(
  context: Context,
  workspace: Workspace,
  read: Read<Result>,
  grants?: readonly FolderGrant[],
): Result | Reply {
  const { caller } = context
  const reading = readingFor(context, workspace, grants)
  if (caller.kind === 'agent') return answerAroundClaims(reading, caller.agent, read)
  if (!grants)
    renew(
      workspace,
      standingOf(workspace, PERSON).own.filter((claim) => isAbout(claim, read.subject)),
    )
  return read.answer(reading)
}
