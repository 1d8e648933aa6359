import { admit, checkoutOf, LOCAL_CALLERS } from '../access/admit'
import { holderOf } from '../access/caller'
import type { Context } from '../access/context'
import { standFor } from '../access/in-workspace'
import { secretFinder } from '../access/seen-secrets'
import { pathsOf } from '../access/typed-path'
import { takeNews } from '../claims/news'
import { checkOverrideReason } from '../claims/override-reason'
import { heldBy, override, standDown, standingOf } from '../claims/standing'
import { workOf } from '../claims/terms'
import { CLAIM_LIFE, isAbout, isFor, overlaps } from '../claims/work'
import { KnosError } from '../errors'
import { checkLimit, LIMITS, requireText } from '../limits'
import type { Checkout } from '../project/project'
import type { Held, News } from '../reply'
import { locateRepo } from '../repo/find-repo'
import { findCredentials } from '../secrets/find-credentials'
import { mayHaveTeams } from '../sharing/teams/team-records'
import { type Claim, deleteClaim, insertClaim, updateClaim } from '../store/memory/claims'
import type { Taken } from '../team/settle-claim'
import { describeHeld } from '../text/claim-notes'
import { isoTime } from '../text/time'

export type ClaimParameters = {
  topic: string
  paths?: readonly string[] | undefined
  /** A reason to work beside the holder, who keeps the claim. */
  override?: string | undefined
  /** For the person: extend their own claim. Without it, claiming twice fails like any held work. */
  renew?: boolean | undefined
}

export type ClaimResult = News & {
  status: 'claimed' | 'overridden' | 'held'
  topic: string
  paths: string[]
  /** When the caller's claim lapses; absent if it got none. */
  until?: string
  /** The claims in the way. One that is `elsewhere` is held on another machine, and cannot be released here. */
  held: (Held & { elsewhere?: true })[]
  message: string
}

/** Takes a piece of work for 30 minutes, and returns whether that worked or who holds it. */
export async function claim(context: Context, parameters: ClaimParameters): Promise<ClaimResult> {
  admit(context, LOCAL_CALLERS, 'claim work')
  const { topic, work, reason, typedPaths } = check(parameters)
  const below = locateRepo(context.machine, context.cwd) ? undefined : standFor(context, typedPaths)
  if (below) return claim(below.context, { ...parameters, paths: typedPaths.map(below.inside) })
  const checkout = checkoutOf(context)
  const { store } = checkout
  const paths = [...new Set(typedPaths.flatMap((path) => pathsOf(context, checkout.repo, withoutGlob(path))))]
  const holder = holderOf(context.caller)
  const secret = (await findCredentials(topic)).length > 0 || Boolean(secretFinder(checkout)?.(topic))
  // Two terminals are one holder but two workers, and only one of them may win.
  const mayRenew = context.caller.kind === 'agent' || parameters.renew === true

  let mine: { id?: number; before?: Claim } = {}
  const result = store.write((): ClaimResult => {
    const { own, binding, overridden } = standingOf(checkout, holder)
    const same = mayRenew ? own.find((other) => isFor(other, work)) : undefined
    const collides = (other: Claim): boolean => (!same && isAbout(other, topic)) || overlaps(other, paths)
    const blocking = [...binding, ...(mayRenew ? [] : own)].filter(collides)
    const inTheWay = [...blocking, ...overridden.filter(collides)]
    const held = inTheWay.map((other) => heldBy(checkout, other, paths))
    if (blocking.length > 0 && !reason) {
      standDown(checkout, holder, blocking)
      return { status: 'held', topic, paths, held, message: describeHeld(held) }
    }
    if (reason) override(checkout, holder, blocking, reason)

    // After an override the holder keeps its claim, and the caller takes whatever of the work is free.
    const since = context.machine.now()
    const until = since + CLAIM_LIFE
    const free = paths.filter((path) => !inTheWay.some((other) => overlaps(other, [path])))
    const all = [...new Set([...(same?.paths ?? []), ...free])]
    const isTopicFree = same !== undefined || !inTheWay.some((other) => isAbout(other, topic))
    if (same) updateClaim(store, { ...same, paths: all, until })
    if (same) mine = { id: same.id, before: same }
    else if (isTopicFree)
      mine = { id: insertClaim(store, { work, topic, paths: free, secret, holder, since, until }) }

    const taken = isTopicFree ? { paths: all, until: isoTime(until) } : { paths: [] }
    return inTheWay.length > 0
      ? {
          status: 'overridden',
          topic,
          ...taken,
          held,
          message: `Overridden: you may work on it too. ${describeHeld(held)}`,
        }
      : { status: 'claimed', topic, ...taken, held, message: `Claimed "${topic}" until ${isoTime(until)}.` }
  })
  const isForTeams = result.status !== 'held' && mayHaveTeams(context.machine)
  const settled = isForTeams
    ? await withTeams(checkout, result, { ...mine, holder, paths, isOverriding: Boolean(reason) })
    : result
  return { ...settled, ...(await takeNews(checkout, context.caller)) }
}

/** Returns the result once the hubs have picked a winner across machines. A claim that lost is undone. */
async function withTeams(
  checkout: Checkout,
  result: ClaimResult,
  { before, ...taken }: Taken & { before?: Claim },
): Promise<ClaimResult> {
  const { inTheWay, isLost, notes } = await (await import('../team/settle-claim')).settleClaim(
    checkout,
    taken,
  )
  const held = [...result.held, ...inTheWay]
  if (isLost) {
    if (before) updateClaim(checkout.store, before)
    else if (taken.id !== undefined) deleteClaim(checkout.store, taken.id)
    return { status: 'held', topic: result.topic, paths: [...taken.paths], held, message: describeHeld(held) }
  }
  const isOverridden = taken.isOverriding && held.length > 0
  const said = isOverridden
    ? `Overridden: you may work on it too. ${describeHeld(held)}`
    : [result.message, describeHeld(inTheWay)].join(' ').trim()
  return {
    ...result,
    status: isOverridden ? 'overridden' : result.status,
    held,
    message: [said, ...notes].join(' '),
  }
}

/** Models often write `src/**` for a folder. Any other pattern would be taken for a name, and hold nothing. */
function withoutGlob(typed: string): string {
  const path = typed.trim().replace(/(^|[\\/])\*\*?([\\/]\*)?$/, '$1.')
  if (!path.includes('*')) return path
  throw new KnosError('bad_path', `"${typed}" is a pattern, and a claim holds files and folders.`, {
    hint: 'Name the folder, or each file.',
  })
}

type Checked = { topic: string; work: string[]; reason: string | undefined; typedPaths: readonly string[] }

function check({ topic: typed, override: reason, paths: typedPaths = [] }: ClaimParameters): Checked {
  const topic = requireText('The topic', typed, LIMITS.nameCharacters, '"queue migration"')
  checkOverrideReason(reason)
  checkLimit('The claim', typedPaths.length, LIMITS.paths, 'paths')
  const work = workOf(topic)
  if (work.length === 0)
    throw new KnosError('vague_topic', `"${topic}" has no word that names a piece of work.`, {
      hint: 'Say what it is, such as "queue migration".',
    })
  return { topic, work, reason, typedPaths }
}
