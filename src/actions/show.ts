import type { Context } from '../access/context'
import type { Reading, ReadRoute } from '../access/view'
import { LIMITS, requireText } from '../limits'
import { runRead } from '../memories/recall'
import { type Reply, replyWith } from '../reply'
import { resolveRepoPath } from '../repo/paths'
import { lookUpFile, lookUpId } from '../search/look-up'
import { splitLines } from '../text/line-range'

export type ShowParameters = ReadRoute & {
  /** An answer's id, a commit sha, or `path`, `path:line` or `path:from-to`. */
  ref: string
}

/** Returns one answer in full with its surroundings, or lines of a file. What is hidden reads as unknown. */
export async function show(context: Context, { ref: typed, ...route }: ShowParameters): Promise<Reply> {
  const ref = requireText('The id or path', typed, LIMITS.nameCharacters, 'src/app.ts:10-40')
  return runRead(context, {
    ...route,
    tool: 'read',
    subject: ref,
    answer: (reading) => lookUp(context, reading, ref),
  })
}

function lookUp(
  { cwd, caller }: Context,
  { scope, scopes, workspace: { repo } }: Reading,
  ref: string,
): Reply {
  const none = 'Nothing in memory has that id or path.'
  const byId = lookUpId(scopes, ref)
  if (byId) return replyWith([byId], none)

  const { name, lines } = splitLines(ref)
  for (const from of caller.kind === 'owner' ? [cwd, repo.root] : [repo.root, cwd]) {
    const path = resolveRepoPath(repo, from, name)
    const { answers, next } =
      path === undefined ? { answers: [], next: undefined } : lookUpFile(scope, path, lines)
    if (answers.length > 0) return { ...replyWith(answers, none), ...(next && { next }) }
  }
  return replyWith([], none)
}
