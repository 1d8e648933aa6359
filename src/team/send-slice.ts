import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '../access/context'
import { KnosError, toKnosError } from '../errors'
import type { Checkout } from '../project/project'
import { requireNotResting } from '../remote/in-time'
import { findDocument } from '../sharing/teams/documents'
import type { CachedSlice } from '../sharing/teams/team-cache'
import { cachedOf } from '../sharing/teams/team-cache'
import { placeOf } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { isInForce } from '../store/access/shares'
import { tryFileLock } from '../store/file-lock'
import { MINUTE, SECOND } from '../text/time'
import type { Delivery } from './deliver'
import { deliver } from './deliver'
import { withLedger } from './ledger'
import { planSlice } from './plan-slice'
import type { Counts } from './send-batches'
import { listTeamShares, mayAdd, servedShares } from './slice-terms'
import type { Undelivered } from './taken-back'
import { reportUndelivered, takenBack } from './taken-back'

export type SendSliceOptions = {
  /** Compare everything, and ask the hub what it has, even if nothing seems to have changed. */
  thorough?: boolean | undefined
  /** The slices that the hub has just said it has. The sync is thorough unless this one is there as it was sent. */
  held?: readonly CachedSlice[] | undefined
  /** Nobody waits for it, or is there to be told of a failure. */
  unattended?: boolean | undefined
  signal?: AbortSignal | undefined
}

export type SliceOutcome = Counts & {
  /** Set if this wallet is no longer a writer, and so could send only removals. */
  frozen?: true
  /** Why some of it is still to send. */
  error?: KnosError
  undelivered?: Undelivered | undefined
}

/** How long to wait for another process of this machine that is sending the same slice. */
const PATIENCE_MS = { thorough: 10 * MINUTE, removals: 30 * SECOND, additions: 2 * SECOND }
const LOCK_POLL_MS = 50

/** Brings a team's hub up to date with what one project shares. With nothing to send, it asks no network. It never throws. */
export async function sendSlice(
  context: Context,
  checkout: Checkout,
  team: Team,
  options: SendSliceOptions = {},
): Promise<SliceOutcome> {
  const counts = { sent: 0, removed: 0 }
  try {
    const release = await takeTurn(checkout, team, options)
    const isFrozen = await withLedger(checkout, team.address, (ledger) =>
      sendIfChanged(context, checkout, { team, ledger, counts }, options),
    ).finally(release)
    return { ...counts, ...(isFrozen && { frozen: true }) }
  } catch (error) {
    return {
      ...(options.unattended ? { error: toKnosError(error) } : await failure(checkout, team.address, error)),
      ...counts,
    }
  }
}

/** Returns the outcome of a sync that failed, for whatever reason, with the removals that it leaves undelivered. */
export async function failure(
  checkout: Checkout,
  team: `0x${string}`,
  error: unknown,
): Promise<SliceOutcome> {
  const undelivered = await reportUndelivered(checkout, team).catch(() => undefined)
  return { sent: 0, removed: 0, error: toKnosError(error), ...(undelivered && { undelivered }) }
}

async function sendIfChanged(
  context: Context,
  checkout: Checkout,
  to: Pick<Delivery, 'team' | 'ledger' | 'counts'>,
  { held, unattended, signal, ...options }: SendSliceOptions,
): Promise<boolean> {
  const { machine } = checkout
  const { team, ledger } = to
  const shares = await servedShares(context, checkout, team)
  const head = ledger.head()
  const isAsSent = ({ place, number }: CachedSlice): boolean =>
    place === placeOf(checkout) && number === head?.number
  const thorough = Boolean(options.thorough || (held && !held.some(isAsSent)))
  // A suspended share is still on the chain, so a ledger that was lost says nothing of what the hub has.
  const isOnChain = (): boolean =>
    listTeamShares(checkout, team).some((share) => isInForce(share, machine.now()))
  if (shares.length === 0 && !head && !(thorough && isOnChain())) return false

  const { pin } = cachedOf(machine, team)
  const rules =
    pin?.rules === null ? '' : (findDocument(machine, team, pin?.rules ?? null)?.text ?? head?.rules ?? '')
  if (!thorough && !mayAdd(pin) && !head) return false
  const plan = await planSlice(checkout, { shares, rules, mayAdd: mayAdd(pin) }, ledger)
  const hasNews =
    plan.add.length + plan.remove.length > 0 || (mayAdd(pin) && (plan.erase || plan.hasNewTerms))
  if (!thorough && shares.length > 0 && !hasNews) {
    if (head && JSON.stringify(head.sent) !== JSON.stringify(plan.sent))
      ledger.note({ ...head, sent: plan.sent })
    return false
  }
  if (!thorough && !unattended && plan.withdrawn.length === 0) requireNotResting(machine, team.address)
  return deliver(context, checkout, { ...to, plan, shares, thorough, signal })
}

/** Returns how to end this process's turn at sending a slice. Whoever has the turn sends what changes meanwhile too. */
async function takeTurn(
  checkout: Checkout,
  team: Team,
  { thorough, unattended }: SendSliceOptions,
): Promise<() => void> {
  const path = join(checkout.folder, `sending-${team.address.toLowerCase()}.lock`)
  const tryFor = async (
    patience: number,
    isWanted = async (): Promise<boolean> => true,
  ): Promise<(() => void) | undefined> => {
    for (const deadline = performance.now() + patience; ; await sleep(LOCK_POLL_MS)) {
      const release = tryFileLock(path)
      if (release || performance.now() >= deadline || !(await isWanted())) return release
    }
  }
  const waitForRemovals = async (): ReturnType<typeof tryFor> => {
    const items = await takenBack(checkout, team.address)
    return tryFor(PATIENCE_MS.removals, () =>
      withLedger(checkout, team.address, async (ledger) =>
        items.some(({ key, digest }) => ledger.item(key)?.digest === digest),
      ),
    )
  }
  const release = unattended
    ? tryFileLock(path)
    : thorough
      ? await tryFor(PATIENCE_MS.thorough)
      : ((await tryFor(PATIENCE_MS.additions)) ?? (await waitForRemovals()))
  if (release) return release
  throw new KnosError('sync_busy', 'Another knos process is still sending this repo.', {
    hint: 'Run `knos sync` once it is done.',
  })
}
