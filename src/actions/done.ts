import { admit, checkoutOf, LOCAL_CALLERS } from '../access/admit'
import { holderOf } from '../access/caller'
import type { Context } from '../access/context'
import { standingOf } from '../claims/standing'
import { workOf } from '../claims/work'
import { checkLimit, LIMITS } from '../limits'
import { type Claim, deleteClaim } from '../store/memory/claims'

export type DoneParameters = {
  /** Without one, every claim that the caller may release. */
  topic?: string | undefined
}

export type DoneResult = { released: { topic: string; by: string }[] }

/** Releases claims and returns them. An agent releases only its own; the person, any. */
export async function done(context: Context, { topic }: DoneParameters = {}): Promise<DoneResult> {
  admit(context, LOCAL_CALLERS, 'release a claim')
  checkLimit('The topic', topic?.length ?? 0, LIMITS.nameCharacters)
  const checkout = checkoutOf(context)
  const { store } = checkout
  return store.write(() => {
    const { own, binding, overridden } = standingOf(checkout, holderOf(context.caller))
    const claims = context.caller.kind === 'owner' ? [...own, ...binding, ...overridden] : own
    const released = topic === undefined ? claims : named(claims, workOf(topic))
    for (const { id } of released) deleteClaim(store, id)
    return { released: released.map(({ topic, holder }) => ({ topic, by: holder.name })) }
  })
}

/** The claim with just these words, or else the only one that has them all. */
function named(claims: readonly Claim[], work: readonly string[]): Claim[] {
  const wider = claims.filter((claim) => work.length > 0 && work.every((stem) => claim.work.includes(stem)))
  return wider.length === 1 ? wider : wider.filter((claim) => claim.work.length === work.length)
}
