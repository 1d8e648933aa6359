import type { LocalContext } from '../access/admit'
import { admit, LOCAL_CALLERS } from '../access/admit'
import { authorOf, holderOf } from '../access/caller'
import type { Context } from '../access/context'
import { standFor, standHolding, standsBelow } from '../access/in-workspace'
import { withoutHeld } from '../access/scopes'
import { pathsOf } from '../access/typed-path'
import { unknownId } from '../access/unknown-id'
import { localView } from '../access/view'
import { heldError } from '../claims/held-error'
import { takeNews } from '../claims/news'
import { renew, standingOf } from '../claims/standing'
import { isAbout, overlaps } from '../claims/work'
import { KnosError } from '../errors'
import { citeAll } from '../facts/cite-all'
import { describeWritten } from '../facts/describe-written'
import { draftFact } from '../facts/draft-fact'
import { evidenceFor } from '../facts/evidence'
import type { FactHome } from '../facts/fact-store'
import { factStore } from '../facts/fact-store'
import { toFactKind } from '../facts/kinds'
import { missingPaths } from '../facts/missing-paths'
import { describeRecited, movedLines } from '../facts/moved-lines'
import { findNearby } from '../facts/nearby'
import { rememberAlone } from '../facts/remember-alone'
import { sharingNotes } from '../facts/still-served'
import { subjectPath } from '../facts/subject-path'
import { factText, optionalName } from '../facts/typed-fields'
import type { Written } from '../facts/write-fact'
import { writeFact } from '../facts/write-fact'
import { checkLimit, LIMITS } from '../limits'
import type { Checkout } from '../project/project'
import type { News } from '../reply'
import { locateRepo } from '../repo/find-repo'
import { mayHaveTeams } from '../sharing/teams/team-records'
import { judgedCheckout } from '../sources/refresh'
import { addCorrection } from '../store/memory/corrections'
import type { Passage } from '../store/memory/passage'
import { factsWithKey } from '../store/memory/read-facts'
import { passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import type { Corrected } from '../team/find-corrected'
import { missingPathNote } from '../text/fact-notes'

export type RememberParameters = {
  fact: string
  /** A file, folder, symbol or topic. If it is a path, the fact rests on it. */
  about?: string | undefined
  /** decision, constraint, procedure, pitfall, state, or by default fact. */
  kind?: string | undefined
  /** A name for what the fact settles. A later fact with the same key replaces it. */
  key?: string | undefined
  paths?: readonly string[] | undefined
  /** Each a file, `file:from-to`, a symbol, a sha, an answer's id or a URL. */
  evidence?: readonly string[] | undefined
  /** The ids of facts that this one replaces. A teammate's is marked as disputed instead. */
  supersedes?: string | readonly string[] | undefined
  /** Keep it for this person in every repo, and never share it. */
  personal?: boolean | undefined
  /** Keep it for every repo of this one's workspace, and never share it. */
  workspace?: boolean | undefined
}

export type RememberResult = News & {
  id: string
  superseded: string[]
  conflictsWith: string[]
  /** The teammates' facts that it corrects. Absent if there are none. */
  disputes?: string[]
  /** Current facts in much the same words, which it may replace. Absent if there are none. */
  nearby?: { id: string; text: string }[]
  /** What it retired, may conflict with or may replace, in words, and how to undo or settle that. */
  message?: string
}

const MOST_NEARBY = 3

/** Writes a fact durably. Returns its id, the facts that it retired, and those that it may contradict. */
export async function remember(context: Context, parameters: RememberParameters): Promise<RememberResult> {
  admit(context, LOCAL_CALLERS, 'remember a fact')
  const { paths: typedPaths = [] } = parameters
  const home = homeOf(parameters)
  // Claims and shares are about one project's own facts.
  const isApart = home !== 'project'
  const isOwner = context.caller.kind === 'owner'
  const text = factText(parameters.fact)
  const kind = toFactKind(parameters.kind?.trim() || 'fact')
  const about = optionalName('The subject', parameters.about)
  const key = optionalName('The key', parameters.key)
  const replaced = [parameters.supersedes ?? []]
    .flat()
    .flatMap((ids) => ids.toLowerCase().match(/[^\s,]+/g) ?? [])
  checkLimit('The fact', typedPaths.length, LIMITS.paths, 'paths')
  checkLimit('The fact', replaced.length, LIMITS.results, 'ids to supersede')

  if (!locateRepo(context.machine, context.cwd)) {
    const below = fromAbove(context, parameters)
    if (below) return remember(below.context, below.parameters)
    if (home === 'personal' && typedPaths.length === 0)
      return describeAlone(
        await rememberAlone(context, {
          text,
          kind,
          about,
          key,
          supersedes: replaced,
          evidence: parameters.evidence ?? [],
        }),
        context,
      )
  }
  const checkout = await judgedCheckout(context)
  const { evidence: typed = [] } = parameters
  const moves = isApart
    ? []
    : await movedLines(context, checkout, { text, supersedes: replaced, evidence: typed })
  const cited = await citeAll(
    context,
    checkout,
    typed.map(
      (ref) => moves.find(({ from, fate }) => fate === 'moved' && from.ref === ref.trim())?.to?.ref ?? ref,
    ),
  )
  const aboutPath = about === undefined ? undefined : await subjectPath(context, checkout, about)
  const corrected = isApart ? [] : await teammatesFacts(context, checkout, replaced)
  const givenPaths = typedPaths.flatMap((path) => pathsOf(context, checkout.repo, path))
  const ownPaths = [
    ...givenPaths,
    ...(aboutPath === undefined ? [] : [aboutPath]),
    ...cited.flatMap((each) => each.paths),
  ]
  // With none of its own, a correction goes where the fact that it corrects does.
  const paths = ownPaths.length > 0 ? ownPaths : corrected.flatMap((fact) => fact.paths)
  const evidence = evidenceFor(home, cited)
  const facts = factStore(context, checkout, home)
  const draft = await draftFact(facts.store, {
    text,
    kind,
    about: aboutPath ?? about,
    key,
    paths,
    at: context.machine.now(),
  })

  const { id, superseded, conflicts, withheld, nearby } = facts.write((writer) => {
    const { own, binding } = standingOf(checkout, holderOf(context.caller))
    const whole = facts.scope()
    const scope =
      isOwner || isApart
        ? whole
        : withoutHeld(
            whole,
            binding.flatMap((claim) => claim.paths),
          )
    const isHeld = (fact: Passage): boolean =>
      !isOwner && !isApart && binding.some((claim) => isAbout(claim, fact.text))
    if (key !== undefined && binding.length > 0) requireKeyFree(whole, scope, key, isHeld)
    const supersedes = replaced
      .filter((other) => !corrected.some((fact) => fact.id === other))
      .map((other) => {
        const fact = passageById(whole, other, { kinds: ['fact'] })
        if (!fact) throw unknownId()
        if (isHeld(fact) || !passageById(scope, other)) throw heldError(`The fact ${other}`)
        return fact
      })
    const agentsScope = isOwner ? facts.scope('agent') : undefined
    renew(
      checkout,
      own.filter((claim) => isAbout(claim, text) || overlaps(claim, paths)),
    )
    const near = findNearby(scope, draft).filter((fact) => !isHeld(fact))
    const written = writeFact(writer, {
      draft,
      evidence,
      author: authorOf(context.caller),
      scope,
      agentsScope,
      supersedes,
      isHeld,
    })
    for (const fact of corrected) addCorrection(writer.store, written.id, fact.id)
    const named = [written, ...written.superseded, ...written.conflicts].map((fact) => fact.id)
    return { ...written, nearby: near.filter((fact) => !named.includes(fact.id)).slice(0, MOST_NEARBY) }
  })

  // It takes all of a team's facts to find a key, which an agent's every write should not wait for.
  const holders =
    isOwner && !isApart && key && mayHaveTeams(context.machine)
      ? await (await import('../team/find-corrected')).findKeyHolders(context, checkout, draft)
      : []
  const disputed = [...new Map([...corrected, ...holders].map((fact) => [fact.id, fact])).values()]
  const message = [
    ...(draft.text === text ? [] : ['The invite code in it is a credential, and was left out.']),
    ...moves.map(describeRecited),
    ...(isOwner ? missingPaths(checkout.repo, givenPaths).map(missingPathNote) : []),
    ...describeWritten({ id, superseded, conflicts }, nearby, context.caller.kind === 'agent'),
    ...(disputed.length > 0
      ? (await import('../team/find-corrected')).describeCorrections(checkout, id, disputed)
      : []),
    ...(isOwner && !isApart ? sharingNotes(checkout, { id, superseded, withheld }) : []),
  ].join('\n')
  return {
    id,
    superseded: superseded.map((old) => old.id),
    conflictsWith: conflicts.map((old) => old.id),
    ...(disputed.length > 0 && { disputes: disputed.map((fact) => fact.id) }),
    ...(nearby.length > 0 && { nearby: nearby.map(({ id, text }) => ({ id, text })) }),
    ...(message && { message }),
    ...(await takeNews(checkout, context.caller)),
  }
}

function homeOf({ personal, workspace }: RememberParameters): FactHome {
  if (personal && workspace)
    throw new KnosError('bad_option', "A fact cannot be both personal and a workspace's.", {
      hint: 'Give one of them.',
    })
  return personal ? 'personal' : workspace ? 'workspace' : 'project'
}

/** In the folder above a workspace, a fact goes to the repo that its paths are in. With none, it holds for them all. */
function fromAbove(
  context: LocalContext,
  parameters: RememberParameters,
): { context: LocalContext; parameters: RememberParameters } | undefined {
  const { paths = [], evidence = [], about, personal, supersedes = [] } = parameters
  const [first, ...others] = standsBelow(context)
  if (!first) return undefined
  const isPath = (typed: string): boolean =>
    typed.includes('/') &&
    [first, ...others].some(({ checkout }) => typed.split('/').includes(checkout.repo.name)) &&
    !typed.includes('://')
  const stand = standFor(context, [...paths, ...[...evidence, about ?? ''].filter(isPath)])
  if (!stand) {
    const [replaced] = [supersedes].flat()
    const holder = replaced === undefined ? undefined : standHolding([first, ...others], replaced)
    return holder
      ? { context: holder.context, parameters }
      : { context: first.context, parameters: { ...parameters, workspace: !personal } }
  }
  const inside = (typed: string): string => (isPath(typed) ? stand.inside(typed) : typed)
  return {
    context: stand.context,
    parameters: {
      ...parameters,
      paths: paths.map(stand.inside),
      evidence: evidence.map(inside),
      about: about && inside(about),
    },
  }
}

function describeAlone(written: Written, { caller }: LocalContext): RememberResult {
  const message = describeWritten(written, [], caller.kind === 'agent').join('\n')
  const idsOf = (facts: readonly Passage[]): string[] => facts.map(({ id }) => id)
  return {
    id: written.id,
    superseded: idsOf(written.superseded),
    conflictsWith: idsOf(written.conflicts),
    ...(message && { message }),
  }
}

async function teammatesFacts(
  context: LocalContext,
  checkout: Checkout,
  ids: readonly string[],
): Promise<Corrected[]> {
  if (ids.length === 0 || !mayHaveTeams(context.machine)) return []
  // As the caller sees it, so that a hidden fact of their own is treated like any unknown id.
  const { scope } = localView(context, checkout)
  const unknown = ids.filter((id) => !passageById(scope, id, { archived: true }))
  return unknown.length > 0 ? (await import('../team/find-corrected')).findCorrected(checkout, unknown) : []
}

function requireKeyFree(whole: Scope, unheld: Scope, key: string, isHeld: (fact: Passage) => boolean): void {
  if (factsWithKey(whole, key).length > factsWithKey(unheld, key).filter((fact) => !isHeld(fact)).length)
    throw heldError(`The fact with the key "${key}"`)
}
