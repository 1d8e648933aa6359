import { secretFinder } from '../access/seen-secrets'
import type { View } from '../access/view'
import { toHeld } from '../claims/standing'
import { teamClaims } from '../claims/team-claims'
import { holdsPath, overlaps } from '../claims/work'
import { marksOf } from '../facts/marks'
import type { Checkout } from '../project/project'
import type { Answer, Held, Reply } from '../reply'
import { everyAnswer, keepAnswers, replyWith, withAnswers } from '../reply'
import { toAnswer } from '../search/answer'
import type { Description } from '../search/describe'
import type { RoutedFile } from '../search/route'
import { placeOf } from '../sharing/teams/team-ids'
import type { Claim } from '../store/memory/claims'
import { asVisible } from '../store/memory/claims'
import { seesPath } from '../store/memory/code-map'
import { mayName } from '../store/memory/gate'
import { commitPassages, passageById } from '../store/memory/read-passages'
import type { Scope } from '../store/memory/scope'
import type { TeamReply } from '../team/ask-hub'
import type { Query } from './memory'

/** The checkout that a question is asked in, with what its reader sees there. */
export type Here = { checkout: Checkout; view: View }

/** This machine's own slice may be behind its memory, so only what the memory still shows is taken from it. */
export function asSeenHere(here: Here, { own, ...reply }: TeamReply): Reply {
  const { scope } = here.view
  const place = placeOf(here.checkout)
  const idHere = (id: string): string => (own.get(id)?.place === place ? (own.get(id)?.id ?? id) : id)
  const answers = keepAnswers(reply.answers, (answer) => {
    const marks = {
      ...(answer.conflictsWith && { conflictsWith: answer.conflictsWith.map(idHere) }),
      ...(answer.disputedBy && { disputedBy: answer.disputedBy.map(idHere) }),
    }
    if (own.get(answer.id)?.place !== place) return { ...answer, ...marks }
    if (answer.source.kind !== 'fact') return isKnownHere(scope, answer) ? answer : undefined
    const passage = passageById(scope, idHere(answer.id))
    return passage && { ...toAnswer(scope, passage), ...marksOf(scope, passage), ...marks }
  })
  return lessPrivate(here, { ...reply, answers })
}

/** A teammate's copy must not be an agent's way around this machine's private rules. */
export function lessPrivate({ checkout, view: { scope } }: Here, reply: Reply): Reply {
  if (scope.reader === 'owner') return reply
  const repeatsSecret = secretFinder(checkout)
  const isShown = (path: string): boolean => mayName(scope, path.replace(/\/$/, ''))
  const answers = keepAnswers(reply.answers, (answer) => {
    const words = [answer.text, answer.staleReason, ...(answer.evidence ?? []).map(({ ref }) => ref)].join(
      '\n',
    )
    return answer.paths.every(isShown) && !scope.namesMarkedPath?.(words) && !repeatsSecret?.(words)
      ? answer
      : undefined
  })
  const { thing, contents, imports, importers, files } = reply as Partial<Description> & {
    files?: RoutedFile[]
  }
  if ((answers.length === 0 && reply.answers.length > 0) || (thing?.path && !isShown(thing.path)))
    return { ...replyWith([], 'Nothing in memory answers that.'), receipts: reply.receipts }
  const lists = Object.entries({ contents, imports, importers }).flatMap(([name, paths]) =>
    paths ? [[name, paths.filter(isShown)]] : [],
  )
  const routed = files?.filter(({ path, reason }) => isShown(path) && !scope.namesMarkedPath?.(reason))
  return { ...reply, answers, ...Object.fromEntries(lists), ...(routed && { files: routed }) }
}

/** What the reader's clone has is answered from that, which is more current and knows what they have forgotten. */
export function isKnownHere(scope: Scope, { source: { kind, ref }, paths }: Answer): boolean {
  if (kind === 'commit') return commitPassages(scope, ref, { archived: true }).length > 0
  return (kind === 'file' || kind === 'symbol') && paths.some((path) => seesPath(scope, path))
}

/** A teammate's claim marks an answer, and never withholds it. */
export function withTeamClaims<Result extends Reply>(
  { checkout, view }: Here,
  query: Query<Result>,
  reply: Result | Reply,
): Result | Reply {
  const claims = asVisible(view.scope, teamClaims(checkout.machine, checkout.repo))
  if (claims.length === 0 || reply.status !== 'answered') return reply
  const holderOfAny = (paths: readonly string[]): Claim | undefined =>
    claims.find((claim) => paths.some((path) => holdsPath(claim, path)))
  const touched = new Set(everyAnswer(reply.answers).flatMap(({ paths }) => holderOfAny(paths) ?? []))
  const { thing, holders = [] } = reply as Partial<Description> & { holders?: Held[] }
  const onThing = claims.filter((claim) => thing?.path !== undefined && overlaps(claim, [thing.path]))
  return {
    ...withAnswers(reply, (answer) => {
      const claim = answer.heldBy ? undefined : holderOfAny(answer.paths)
      return claim ? { ...answer, heldBy: claim.holder.name } : answer
    }),
    held: [...reply.held, ...[...touched].map(toHeld)],
    ...(query.tool === 'about' && { holders: [...holders, ...onThing.map(toHeld)] }),
  }
}
