import { currentRules } from '../access/sorting'
import { errorCode, unlessDiskRefuses } from '../errors'
import type { Project } from '../project/project'
import type { Held } from '../reply'
import {
  addOverride,
  type Claim,
  extendClaim,
  type Holder,
  liveClaims,
  publicTopic,
  recordClaimEvent,
  updateClaim,
} from '../store/memory/claims'
import { PUBLIC } from '../store/memory/privacy'
import { isoTime } from '../text/time'
import { CLAIM_LIFE, holdsPath } from './work'

const MOST_NAMED = 5

/** The live claims as they bear on one holder. */
export type Standing = {
  own: Claim[]
  /** Others' claims that this holder has not overridden. */
  binding: Claim[]
  overridden: Claim[]
}

/** Returns where a holder stands, after it has resumed any claim that its conversation left with a dead server. */
export function standingOf({ store, machine }: Project, holder: Holder): Standing {
  const isOrphanOf = (other: Holder): boolean =>
    other.id !== holder.id &&
    holder.conversation !== undefined &&
    other.conversation === holder.conversation &&
    !isRunning(other.pid)
  const orphans = (): Claim[] => liveClaims(store, machine.now()).filter((claim) => isOrphanOf(claim.holder))
  if (holder.conversation !== undefined && orphans().length > 0)
    store.write(() => {
      for (const claim of orphans()) updateClaim(store, { ...claim, holder })
    })

  const standing: Standing = { own: [], binding: [], overridden: [] }
  for (const claim of liveClaims(store, machine.now())) {
    const overrode = claim.overriders.some((other) => other.id === holder.id || isOrphanOf(other))
    standing[claim.holder.id === holder.id ? 'own' : overrode ? 'overridden' : 'binding'].push(claim)
  }
  return standing
}

/** Restarts the life of claims that their holder has just worked on. */
export function renew({ store, machine }: Project, claims: readonly Claim[]): void {
  for (const { id } of claims) unlessDiskRefuses(() => extendClaim(store, id, machine.now() + CLAIM_LIFE))
}

/** Records that an agent was turned away from held work. */
export function standDown(project: Project, agent: Holder, claims: readonly Claim[]): void {
  for (const claim of claims) unlessDiskRefuses(() => record(project, 'stand_down', agent, claim))
}

/** Lets an agent past these claims for as long as they live, and keeps its reason in the journal. */
export function override(project: Project, agent: Holder, claims: readonly Claim[], reason: string): void {
  const { store } = project
  for (const claim of claims)
    store.write(() => {
      addOverride(store, claim.id, agent, reason)
      record(project, 'override', agent, claim, reason)
    })
}

/** Returns all that another agent learns of a claim that is in its way, with where it meets the paths that were `wanted`. */
export function heldBy(project: Project, claim: Claim, wanted: readonly string[] = []): Held {
  const rules = currentRules(project)
  const met = wanted.flatMap((path) => {
    if (holdsPath(claim, path)) return [path]
    // A private path is known only by the folder that was asked for.
    const inside = claim.paths.filter((held) => holdsPath({ paths: [path] }, held))
    return inside.map((held) => (rules.path(held) === PUBLIC ? held : path))
  })
  const paths = [...new Set(met)].slice(0, MOST_NAMED)
  const held = toHeld({ ...claim, topic: publicTopic(claim, rules.namesMarkedPath) })
  return paths.length > 0 ? { ...held, paths } : held
}

/** Returns one of a reader's `visibleClaims` as replies give it. */
export function toHeld({ topic, holder, until }: Claim): Held {
  return { topic, by: holder.name, until: isoTime(until) }
}

function record(
  { store, machine }: Project,
  kind: 'stand_down' | 'override',
  agent: Holder,
  claim: Claim,
  reason?: string,
): void {
  recordClaimEvent(store, {
    kind,
    at: machine.now(),
    agent: agent.name,
    topic: claim.topic,
    holder: claim.holder.name,
    reason,
  })
}

function isRunning(pid: number | undefined): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return pid === undefined || process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) !== 'ESRCH'
  }
}
