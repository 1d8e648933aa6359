import type { Context } from '../access/context'
import type { Reading, ReadRoute } from '../access/view'
import { type Presence, presence } from '../claims/presence'
import { heldBy } from '../claims/standing'
import { holdsPath, isAbout } from '../claims/work'
import { LIMITS, requireText } from '../limits'
import { runRead } from '../memories/recall'
import type { Held, Reply } from '../reply'
import { resolveRepoPath } from '../repo/paths'
import { type Description, describeThing } from '../search/describe'
import { liveClaims } from '../store/memory/claims'
import { visibleFiles } from '../store/memory/code-map'
import { splitLines } from '../text/line-range'

export type AboutParameters = ReadRoute & {
  /** A file, a folder, a symbol such as `Queue.push`, or a topic. */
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
  const asked = requireText('The thing', typed, LIMITS.nameCharacters, 'src/queue.ts')
  // Answers cite `file:line`, and that gets pasted here. "localhost:3000" is a topic.
  const { name } = splitLines(asked)
  const thing = /^\S*(?:\/\S+|\.[a-z]\w*)$/i.test(name) ? name : asked
  return runRead<AboutResult>(context, {
    ...route,
    tool: 'about',
    subject: thing,
    answer: (reading) => describe(context, reading, thing),
    pathsOf: ({ thing, imports = [], importers = [], contents = [] }) => [
      ...(thing?.path === undefined ? [] : [thing.path]),
      ...[imports, importers, contents].flat().map((path) => path.replace(/\/$/, '')),
    ],
  })
}

function describe({ caller, cwd, machine }: Context, reading: Reading, typed: string): AboutResult {
  const { repo } = reading.workspace
  const isAtKeyboard = caller.kind === 'owner' && reading.scope.reader === 'owner'
  const paths = (isAtKeyboard ? [cwd, repo.root] : [repo.root]).flatMap(
    (from) => resolveRepoPath(repo, from, typed) ?? [],
  )
  const description = describeThing(reading.scopes, { thing: typed, paths, now: machine.now() })
  if (description.thing.kind === 'topic' && description.answers.length === 0)
    return { status: 'nothing', answers: [], held: [], message: 'Nothing in memory is about that.' }
  return { status: 'answered', held: [], ...description, ...activityOn(reading, description.thing) }
}

function activityOn({ workspace, scope }: Reading, { name, path }: Description['thing']): Activity {
  if (scope.reader === 'teammate') return { holders: [], editing: [] }
  const claims = liveClaims(workspace.memory.db, workspace.machine.now())
  // By the files that the reader sees, so that a claim on a private file in a folder does not show.
  const files = path === undefined || claims.length === 0 ? [] : visibleFiles(scope, path)
  const holding = claims.filter(
    (claim) => isAbout(claim, name) || files.some((file) => holdsPath(claim, file)),
  )
  return {
    holders: holding.map((claim) => heldBy(workspace, claim)),
    editing: path === undefined ? [] : presence(workspace, scope, path),
  }
}
