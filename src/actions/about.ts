import { admit, READERS } from '../access/admit'
import type { Context } from '../access/context'
import type { View } from '../access/view'
import { type Presence, presence } from '../claims/presence'
import { toHeld } from '../claims/standing'
import { holdsPath, isAbout } from '../claims/work'
import { LIMITS, requireText } from '../limits'
import type { ReadRoute } from '../memories/memory'
import { recall } from '../memories/recall'
import type { Held, Reply } from '../reply'
import type { Description } from '../search/describe'
import { describeAsked } from '../search/describe'
import { visibleClaims } from '../store/memory/claims'
import { visibleFiles } from '../store/memory/code-map'
import type { Scope } from '../store/memory/scope'

export type AboutParameters = ReadRoute & {
  /** A file, its lines as `path:10-20`, a folder, a symbol such as `Queue.push`, or a topic. */
  thing: string
}

type Activity = {
  /** The claims on it. A teammate is told of none. */
  holders: Held[]
  /** Agents that edited it lately. */
  editing: Presence[]
}

/** Only an answered reply has more than a `Reply` does. */
export type AboutResult = Reply & Partial<Description & Activity>

/** Returns a thing's facts, outline, imports and importers, latest commits, and who holds it. */
export async function about(
  context: Context,
  { thing: typed, ...route }: AboutParameters,
): Promise<AboutResult> {
  admit(context, READERS, 'ask about a thing')
  const thing = requireText('The thing', typed, LIMITS.nameCharacters, 'src/queue.ts')
  return recall<AboutResult>(context, {
    ...route,
    tool: 'about',
    subject: thing,
    answer: (view) => describe(view, thing, context.machine.now()),
    pathsOf: ({ thing, imports = [], importers = [], contents = [] }) => [
      ...(thing?.path === undefined ? [] : [thing.path]),
      ...[imports, importers, contents].flat().map((path) => path.replace(/\/$/, '')),
    ],
  })
}

async function describe(view: View, typed: string, now: number): Promise<AboutResult> {
  const description = await describeAsked(view, typed, now)
  if (description.thing.kind === 'topic' && description.answers.length === 0)
    return { status: 'nothing', answers: [], held: [], message: 'Nothing in memory is about that.' }
  return { status: 'answered', held: [], ...description, ...activityOn(view.scope, description.thing, now) }
}

function activityOn(scope: Scope, { name, path }: Description['thing'], now: number): Activity {
  const claims = visibleClaims(scope, now)
  // By the files that the reader sees, so that a claim on a private file in a folder does not show.
  const files = path === undefined || claims.length === 0 ? [] : visibleFiles(scope, path)
  const holding = claims.filter(
    (claim) => isAbout(claim, name) || files.some((file) => holdsPath(claim, file)),
  )
  return {
    holders: holding.map(toHeld),
    editing: path === undefined ? [] : presence(scope, now, path),
  }
}
