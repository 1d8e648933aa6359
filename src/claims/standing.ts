import { currentRules } from '../access/sorting'
import { errorCode } from '../errors'
import type { Workspace } from '../project/projects'
import type { Held } from '../reply'
import {
  addOverride,
  type Claim,
  extendClaim,
  type Holder,
  liveClaims,
  recordClaimEvent,
  updateClaim,
} from '../store/memory/claims'
import { isoTime } from '../text/time'
import { CLAIM_LIFE } from './work'

export const PERSON: Holder = { id: 'person', name: 'the person at the command line' }

/** The live claims as they bear on one holder. */
export type Standing = {
  own: Claim[]
  /** Others' claims that this holder has not overridden. */
  binding: Claim[]
  overridden: Claim[]
}

/** Returns where a holder stands, after it has resumed any claim that its conversation left with a dead server. */
export function standingOf({ memory: { db }, machine }: Workspace, holder: Holder): Standing {
  const isOrphanOf = (other: Holder): boolean =>
    other.id !== holder.id &&
    holder.conversation !== undefined &&
    other.conversation === holder.conversation &&
    !isRunning(other.pid)
  const orphans = (): Claim[] => liveClaims(db, machine.now()).filter((claim) => isOrphanOf(claim.holder))
  if (holder.conversation !== undefined && orphans().length > 0)
    db.write(() => {
      for (const claim of orphans()) updateClaim(db, { ...claim, holder })
    })

  const standing: Standing = { own: [], binding: [], overridden: [] }
  for (const claim of liveClaims(db, machine.now())) {
    const overrode = claim.overriders.some((other) => other.id === holder.id || isOrphanOf(other))
    standing[claim.holder.id === holder.id ? 'own' : overrode ? 'overridden' : 'binding'].push(claim)
  }
  return standing
}

/** Restarts the life of claims that their holder has just worked on. */
export function renew({ memory, machine }: Workspace, claims: readonly Claim[]): void {
  for (const { id } of claims) extendClaim(memory.db, id, machine.now() + CLAIM_LIFE)
}

/** Records that an agent was turned away from held work. */
export function standDown(workspace: Workspace, agent: Holder, claims: readonly Claim[]): void {
  for (const claim of claims) record(workspace, 'stand_down', agent, claim)
}

/** Lets an agent past these claims for as long as they live, and keeps its reason in the journal. */
export function override(
  workspace: Workspace,
  agent: Holder,
  claims: readonly Claim[],
  reason: string,
): void {
  const { db } = workspace.memory
  for (const claim of claims)
    db.write(() => {
      addOverride(db, claim.id, agent)
      record(workspace, 'override', agent, claim, reason)
    })
}

/** Returns whether a claim's topic is itself private: it holds a credential, or names a marked path. */
function hasPrivateTopic(workspace: Workspace, { secret, topic }: Claim): boolean {
  return secret || Boolean(currentRules(workspace).namesMarkedPath?.(topic))
}

/** Returns all that another agent learns of a claim. */
export function heldBy(workspace: Workspace, claim: Claim): Held {
  const topic = hasPrivateTopic(workspace, claim) ? 'other work' : claim.topic
  return { topic, by: claim.holder.name, until: isoTime(claim.until) }
}

/** Returns a sentence for each claim. */
export function describeHeld(held: readonly Held[]): string {
  return held.map(({ topic, by, until }) => `"${topic}" is held by ${by} until ${until}.`).join(' ')
}

function record(
  { memory, machine }: Workspace,
  kind: 'stand_down' | 'override',
  agent: Holder,
  claim: Claim,
  reason?: string,
): void {
  recordClaimEvent(memory.db, {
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
