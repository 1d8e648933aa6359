import { admit, LOCAL_CALLERS } from '../access/admit'
import { holderOf } from '../access/caller'
import type { Context } from '../access/context'
import type { Stand } from '../access/in-workspace'
import { byLatestSession, standsBelow } from '../access/in-workspace'
import { writeMemory } from '../access/sorting'
import { takeNews } from '../claims/news'
import { standingOf } from '../claims/standing'
import { workOf } from '../claims/terms'
import { isAbout, isFor } from '../claims/work'
import { checkLimit, LIMITS } from '../limits'
import type { News } from '../reply'
import { locateRepo } from '../repo/find-repo'
import { mayHaveTeams } from '../sharing/teams/team-records'
import { judgedCheckout } from '../sources/refresh'
import { type Claim, deleteClaim } from '../store/memory/claims'

export type DoneParameters = {
  /** Without one, every claim that the caller may release. */
  topic?: string | undefined
  /** In place of a topic: just this claim, as `status` lists it. */
  id?: number | undefined
  /** For whoever next works on this branch: what is left, and what to watch for. */
  note?: string | undefined
}

export type DoneResult = News & {
  released: { topic: string; by: string }[]
  /** The id of the note that was left. */
  noteId?: string
}

/** Releases claims and returns them, and leaves any note. An agent releases only its own; the person, any. */
export async function done(context: Context, { topic, id, note }: DoneParameters = {}): Promise<DoneResult> {
  admit(context, LOCAL_CALLERS, 'release a claim')
  checkLimit('The topic', topic?.length ?? 0, LIMITS.nameCharacters)
  checkLimit('The note', note?.length ?? 0, LIMITS.noteCharacters)
  const { caller } = context
  const below = id !== undefined || locateRepo(context.machine, context.cwd) ? [] : standsBelow(context)
  if (below.length > 0) return doneInEach(below, { topic, note })
  const checkout = await judgedCheckout(context)
  const { store } = checkout
  const toRelease = (): Claim[] => {
    const { own, binding, overridden } = standingOf(checkout, holderOf(caller))
    const claims = caller.kind === 'owner' ? [...own, ...binding, ...overridden] : own
    if (id !== undefined) return claims.filter((claim) => claim.id === id)
    return topic === undefined ? claims : named(claims, workOf(topic))
  }
  const release = (): DoneResult => {
    const released = toRelease()
    for (const { id } of released) deleteClaim(store, id)
    return { released: released.map(({ topic, holder }) => ({ topic, by: holder.name })) }
  }

  const text = note?.trim().toWellFormed()
  const leaveNote = text
    ? await (await import('../brief/leave-note')).prepareNote(checkout, caller, { text, claims: toRelease() })
    : undefined
  // Before the claims go, and their overrides with them.
  const news = await takeNews(checkout, caller)
  const result = leaveNote
    ? writeMemory(checkout, (writer) => ({ ...release(), noteId: leaveNote(writer) }))
    : store.write(release)
  // If a hub cannot be told, the claims lapse there by themselves.
  if (result.released.length > 0 && mayHaveTeams(context.machine))
    await (await import('../team/send-claims')).sendClaims(checkout)
  return { ...result, ...news }
}

/** In the folder above a workspace. The note goes to each repo where something is released, or else to the latest. */
async function doneInEach(stands: readonly Stand[], { topic, note }: DoneParameters): Promise<DoneResult> {
  const holding = stands.filter(
    ({ context, checkout }) => standingOf(checkout, holderOf(context.caller)).own.length > 0,
  )
  const noted = holding.length > 0 ? holding : byLatestSession(stands).slice(0, 1)
  const results: DoneResult[] = []
  for (const stand of stands)
    results.push(await done(stand.context, { topic, note: noted.includes(stand) ? note : undefined }))
  const overrides = results.flatMap((result) => result.overrides ?? [])
  return {
    ...Object.assign({}, ...results),
    released: results.flatMap(({ released }) => released),
    ...(overrides.length > 0 && { overrides }),
  }
}

/** The claim with just these words, or else the only one that has them all. */
function named(claims: readonly Claim[], work: readonly string[]): Claim[] {
  const wider = claims.filter((claim) => work.length > 0 && isAbout({ work: [...work] }, claim.topic))
  return wider.length === 1 ? wider : wider.filter((claim) => isFor(claim, work))
}
