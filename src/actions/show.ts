import { admit, READERS } from '../access/admit'
import type { Context } from '../access/context'
import type { View } from '../access/view'
import { scopesOf } from '../access/view'
import { LIMITS, requireText } from '../limits'
import type { ReadRoute } from '../memories/memory'
import { recall } from '../memories/recall'
import { type Reply, replyWith } from '../reply'
import { lookUpFile, lookUpId } from '../search/look-up'
import { lookUpSession } from '../search/look-up-session'
import { splitLines } from '../text/line-range'

export type ShowParameters = ReadRoute & {
  /** An answer's id, a commit sha, a session's id, or `path`, `path:line` or `path:from-to`. */
  ref: string
}

/** Returns one answer in full with its surroundings, or lines of a file. What is hidden reads as unknown. */
export async function show(context: Context, { ref: typed, ...route }: ShowParameters): Promise<Reply> {
  admit(context, READERS, 'read')
  const ref = requireText('The id or path', typed, LIMITS.nameCharacters, 'src/app.ts:10-40')
  return recall(context, {
    ...route,
    tool: 'read',
    subject: ref,
    answer: (view) => lookUp(view, ref),
  })
}

function lookUp(view: View, ref: string): Reply {
  const none = 'Nothing in memory has that id or path.'
  const byId = lookUpId(scopesOf(view), ref)
  if (byId) return replyWith([byId], none)

  const { name, lines } = splitLines(ref)
  for (const path of view.pathsMeant(name)) {
    const { answers, next } = lookUpFile(view.scope, path, lines)
    if (answers.length > 0) return { ...replyWith(answers, none), ...(next && { next }) }
  }
  const { answers, next } = lookUpSession(view.scope, name, lines)
  return { ...replyWith(answers, none), ...(next && { next }) }
}
