import type { Stand } from '../access/in-workspace'
import { pathInMember } from '../access/in-workspace'
import { localScope } from '../access/scopes'
import type { View } from '../access/view'
import { localView } from '../access/view'
import { openWorkspace, weighed } from '../access/workspace-scopes'
import { standingOf } from '../claims/standing'
import { holdsPath } from '../claims/work'
import { LIMITS } from '../limits'
import type { Answer, Reply } from '../reply'
import { replyWith, withAnswers } from '../reply'
import { answerQuestion } from '../search/answer-question'
import type { Description } from '../search/describe'
import type { RoutedFile } from '../search/route'
import { refresh } from '../sources/refresh'
import { seesPath } from '../store/memory/code-map'
import { hasPassage } from '../store/memory/write-passages'
import { splitLines } from '../text/line-range'
import { localMemory } from './local'
import type { Memory, Query } from './memory'

/** An answer from another repo comes first only if it is clearly better. */
const OTHER_REPO_WEIGHT = 0.6
/** How many of a search's answers decide which repos a route goes through. */
const HINTS_FOR_A_ROUTE = 10
const ROUTE_FILES = 8

type Routed = Reply & { files?: RoutedFile[] }

/**
 * Returns the memory of all of a workspace's repos. `here` is the one that the caller stands in, if any, and `from`
 * is their folder. Each repo is read through its own gate, and each answer names its repo.
 */
export function workspaceMemory(stands: readonly Stand[], here: Stand | undefined, from: string): Memory {
  const all = [
    ...(here ? [here] : []),
    ...stands.filter(({ checkout }) => checkout.folder !== here?.checkout.folder),
  ]
  return {
    async answer<Result extends Reply>(query: Query<Result>): Promise<Result | Reply> {
      const typed =
        query.narrowing?.path ?? (query.tool === 'read' || query.tool === 'about' ? query.subject : undefined)
      const named =
        typed === undefined
          ? undefined
          : all.find(
              // Any relative path could be one of this repo's, so only its name singles it out.
              (stand) =>
                (stand !== here || typed.startsWith(`${stand.checkout.repo.name}/`)) &&
                isNamedBy(stand, here, from, typed),
            )
      const askOne = async (stand: Stand): Promise<Result | Reply> =>
        namingRepo(
          await localMemory(stand.context, stand.checkout).answer(
            stand === here && stand !== named ? query : seenFrom(stand, from, query),
          ),
          stand,
          stand === here,
        )
      if (named) return askOne(named)
      if (query.tool === 'search') return askTogether(all, here, query)
      if (query.tool === 'route') return routeThrough(all, here, query, askOne)

      for (const stand of all) {
        const reply = await askOne(stand)
        if (reply.status !== 'nothing' && (reply as Partial<Description>).thing?.kind !== 'topic')
          return reply
      }
      return askTogether(all, here, query)
    },
  }
}

/** A path that the current repo has means that one, though a sibling be called like its first folder. */
function isNamedBy({ checkout }: Stand, here: Stand | undefined, from: string, typed: string): boolean {
  const { name } = splitLines(typed)
  if (name.length > LIMITS.nameCharacters || pathInMember(checkout.repo, from, name) === undefined)
    return false
  const view = here && localView(here.context, here.checkout)
  return !view?.pathsMeant(name).some((path) => seesPath(view.scope, path))
}

/** Has a query read its paths as the caller typed them, from outside this repo. */
function seenFrom<Result extends Reply>(
  { checkout }: Stand,
  from: string,
  query: Query<Result>,
): Query<Result> {
  const inside = (typed: string): string => pathInMember(checkout.repo, from, typed) ?? typed
  return {
    ...query,
    answer: (view) =>
      query.answer({
        ...view,
        pathsMeant: (typed) => view.pathsMeant(inside(typed)),
        pathMeant: (typed) => view.pathMeant(inside(typed)),
      }),
  }
}

/** Ranks all repos as one. A list from each could only be taken in turn, however poor its best answer. */
async function askTogether<Result extends Reply>(
  all: readonly Stand[],
  here: Stand | undefined,
  query: Query<Result>,
): Promise<Result | Reply> {
  const [first, ...others] = all as [Stand, ...Stand[]]
  let isBehind = false
  for (const { context, checkout } of others) isBehind = !(await refresh(context, checkout)) || isBehind

  const answer = async (view: View): Promise<Result> => {
    const workspace = openWorkspace(first.context, first.checkout)
    const theirs = others.map((stand) => {
      const whole = localScope(stand.checkout, stand.context.caller.kind)
      const scope = workspace?.narrow(stand.checkout, whole) ?? whole
      return { stand, scope: here ? weighed(scope, OTHER_REPO_WEIGHT) : scope }
    })
    const reply = await query.answer({ ...view, others: theirs.map(({ scope }) => scope) })
    return withAnswers(reply, (found) => {
      const holder = theirs.find(({ stand }) => hasPassage(stand.checkout.store, found.id))
      return holder
        ? {
            ...heldIn(holder.stand, found),
            source: { ...found.source, repo: holder.stand.checkout.repo.name },
          }
        : found
    })
  }
  const reply = await localMemory(first.context, first.checkout).answer({ ...query, answer })
  return { ...namingRepo(reply, first, true), ...(isBehind && { behind: true }) }
}

function heldIn({ context: { caller }, checkout }: Stand, answer: Answer): Answer {
  const binding = caller.kind === 'agent' ? standingOf(checkout, caller.agent).binding : []
  const claim = binding.find((each) => answer.paths.some((path) => holdsPath(each, path)))
  return claim ? { ...answer, heldBy: claim.holder.name } : answer
}

/** Routes through the current repo, and those that a search for the goal leads to, a file from each in turn. */
async function routeThrough(
  all: readonly Stand[],
  here: Stand | undefined,
  query: Pick<Query, 'subject' | 'also' | 'override' | 'extra'>,
  askOne: (stand: Stand) => Promise<Routed>,
): Promise<Routed> {
  const { subject: question, also } = query
  const { answers: hints } = await askTogether(all, here, {
    tool: 'search',
    subject: question,
    override: query.override,
    answer: (view) =>
      answerQuestion(view, {
        question,
        also,
        limit: HINTS_FOR_A_ROUTE,
        now: (all[0] as Stand).context.machine.now(),
      }),
  })
  const hinted = hints.flatMap(({ source }) =>
    all.filter(({ checkout }) => checkout.repo.name === source.repo),
  )
  const replies: Routed[] = []
  for (const stand of new Set([...(here ? [here] : []), ...hinted])) replies.push(await askOne(stand))
  const answered = replies.filter(({ status }) => status === 'answered')
  if (replies[0]?.status === 'withheld' || answered.length < 2)
    return replies[0]?.status === 'withheld'
      ? replies[0]
      : (answered[0] ?? replies[0] ?? replyWith([], 'No file in memory bears on that.'))

  const files = answered
    .flatMap((reply) => (reply.files ?? []).map((file, place) => ({ file, place })))
    .sort((a, b) => a.place - b.place)
    .slice(0, Number(query.extra?.limit ?? ROUTE_FILES))
    .map(({ file }) => file)
  const answers = answered.flatMap((reply) => reply.answers)
  return {
    ...(answered[0] as Routed),
    files,
    answers: files.flatMap(
      ({ path, repo }) =>
        answers.find(({ paths, source }) => source.repo === repo && paths.includes(path)) ?? [],
    ),
    held: answered.flatMap(({ held }) => held),
  }
}

/** Personal facts and the workspace's own belong to no repo. */
function namingRepo<Result extends Routed>(reply: Result, { checkout }: Stand, isHere: boolean): Result {
  const { name } = checkout.repo
  const named = withAnswers(reply, (answer) => {
    const repo = answer.source.repo ?? (hasPassage(checkout.store, answer.id) ? name : undefined)
    return repo === undefined
      ? answer
      : { ...answer, source: { ...answer.source, repo, label: `${answer.source.label} (in ${repo})` } }
  })
  return {
    ...named,
    ...(reply.files && { files: reply.files.map((file) => ({ ...file, repo: name })) }),
    ...(reply.next &&
      !isHere &&
      reply.answers[0]?.source.kind === 'file' && { next: `${name}/${reply.next}` }),
  }
}
