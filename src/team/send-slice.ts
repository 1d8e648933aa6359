import type { Context } from '../access/context'
import { teamRules } from '../access/rules'
import { networkFacts } from '../chain/network-choice'
import { findWallet } from '../chain/wallet/wallet'
import { errorCode, KnosError, toKnosError } from '../errors'
import type { Machine } from '../machine'
import type { Checkout, Project } from '../project/project'
import { askTimeoutOf } from '../remote/ask-timeout'
import { requireHub } from '../remote/hub/call-hub'
import { findHub } from '../remote/hub/find-hub'
import { hubInTime } from '../remote/hub/hub-in-time'
import type { SliceGrant } from '../remote/hub/slice-shapes'
import { requireNotResting } from '../remote/in-time'
import { suspensionIn } from '../sharing/suspension'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { findDocument } from '../sharing/teams/documents'
import type { Pin } from '../sharing/teams/team-cache'
import { cachedOf } from '../sharing/teams/team-cache'
import { placeOf } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import { readSources, refresh, refreshBranches } from '../sources/refresh'
import type { Share } from '../store/access/shares'
import { isInForce, listShares } from '../store/access/shares'
import { branchInSlice } from '../store/memory/list-slice'
import { sha256 } from '../text/sha256'
import { MINUTE, SECOND } from '../text/time'
import type { Ledger } from './ledger'
import { withLedger } from './ledger'
import type { SlicePlan } from './plan-slice'
import { planSlice } from './plan-slice'
import { refreshGiven } from './refresh-given'
import type { Counts } from './send-batches'
import { senderTo } from './send-batches'
import type { SliceSource } from './slice-items'

export type SendSliceOptions = {
  /** Compare everything, and ask the hub what it has, even if nothing seems to have changed. */
  thorough?: boolean | undefined
  /** Nobody is there to be told of a failure, so it does not count as told. */
  unattended?: boolean | undefined
}

export type SliceOutcome = Counts & {
  /** Set if this wallet is no longer a writer, and so could send only removals. */
  frozen?: true
  /** Why some of it is still to send. */
  error?: KnosError
  /** How many things that were taken back the hub may still serve, and how many of those nobody was told of. */
  undelivered?: { all: number; untold: number }
}

const TRIES = 4
/** How long to wait for another process of this machine that is sending the same slice. */
const PATIENCE_MS = { thorough: 10 * MINUTE, attended: 30 * SECOND, unattended: 0 }

/** Brings a team's hub up to date with what one project shares. With nothing to send, it asks no network. */
export function sendSlice(
  context: Context,
  checkout: Checkout,
  team: Team,
  options: SendSliceOptions = {},
): Promise<SliceOutcome> {
  const { thorough = false, unattended = false } = options
  const patience = PATIENCE_MS[unattended ? 'unattended' : thorough ? 'thorough' : 'attended']
  return withLedger(checkout, team, patience, async (ledger) => {
    const counts = { sent: 0, removed: 0 }
    const shares = await servedShares(context, checkout, team)
    const head = ledger.head()
    if (shares.length === 0 && !head) return counts

    const { pin } = cachedOf(checkout.machine, team)
    const rules =
      findDocument(checkout.machine, team, pin?.rules ?? null)?.text ??
      (pin?.rules === null ? '' : (head?.rules ?? ''))
    const plan = await planFor(checkout, ledger, { shares, rules, mayAdd: mayAdd(pin) }, thorough)
    if (!thorough && shares.length > 0 && isEmpty(plan)) {
      if (head && JSON.stringify(head.sent) !== JSON.stringify(plan.sent))
        ledger.note({ ...head, sent: plan.sent })
      return counts
    }
    try {
      if (!thorough && plan.withdrawn.length === 0) requireNotResting(checkout.machine, team.address)
      const isFrozen = await deliver(context, checkout, team, { ledger, counts, thorough, shares, plan })
      return { ...counts, ...(isFrozen && { frozen: true }) }
    } catch (thrown) {
      // A share that has ended on the chain is not served, whatever the hub still holds.
      const isOver = listTeamShares(checkout, team).every(({ state }) => state === 'revoked')
      const left = isOver ? [] : plan.withdrawn.flatMap(({ key }) => ledger.item(key) ?? [])
      const now = ledger.head()
      if (now && !unattended) ledger.note(now, { put: left.map((item) => ({ ...item, reported: 1 })) })
      const undelivered = { all: left.length, untold: left.filter(({ reported }) => !reported).length }
      return { ...counts, error: toKnosError(thrown), ...(left.length > 0 && { undelivered }) }
    }
  })
}

export function listTeamShares({ access }: Pick<Project, 'access'>, team: Team): Share[] {
  return listShares(access, { network: team.network.name, reader: team.address })
}

type Terms = { shares: readonly Share[]; rules: string; mayAdd: boolean }

type Delivery = { ledger: Ledger; counts: Counts; thorough: boolean; shares: Share[]; plan: SlicePlan }

/** Returns whether the slice is frozen. */
async function deliver(
  context: Context,
  checkout: Checkout,
  team: Team,
  delivery: Delivery,
): Promise<boolean> {
  const { machine, repo } = checkout
  const { ledger, counts } = delivery
  let { shares, plan } = delivery
  let isKnown = !delivery.thorough && typeof ledger.head()?.number === 'number'
  for (let tries = 1; ; tries++) {
    try {
      // Always asked afresh: nothing may go to a machine that is no longer the hub, or under rules that have changed.
      const { pin, live, block, rules } = await hubInTime(
        machine,
        team,
        askTimeoutOf(machine.env),
        (signal) => greet(machine, team, shares, signal),
      )
      const terms = {
        shares: live,
        rules: rules ?? ledger.head()?.rules ?? '',
        mayAdd: mayAdd(pin) && rules !== undefined,
      }
      const manifest = {
        chainId: networkFacts(team.network.name).chainId,
        hubEpoch: pin.hubEpoch,
        place: placeOf(checkout),
        repo: { name: repo.name, marks: await cloneMarks(machine, team, repo) },
        grants: live.map(toSliceGrant),
        rules: rules === undefined ? null : pin.rules,
      }
      const sender = senderTo(
        { machine, team, pin, block, terms: manifest },
        ledger,
        terms.rules,
        counts,
        context,
      )
      if (!isKnown) await sender.relist()
      if (!isKnown || plan.sent.terms !== digestOfTerms(terms))
        plan = await planFor(checkout, ledger, terms, true)
      const isOnHub = terms.mayAdd || plan.remove.length > 0 || typeof ledger.head()?.number === 'number'
      const asBefore = JSON.stringify(listTeamShares(checkout, team))
      const checkStillShared = (): void => {
        if (JSON.stringify(listTeamShares(checkout, team)) !== asBefore)
          throw new KnosError('out_of_step', 'The share changed while it was being sent.', {
            hint: 'Run `knos sync`.',
          })
      }
      if (live.length === 0) {
        await sender.send(
          sourceOf(checkout, terms),
          { ...plan, remove: [], hasNewTerms: true },
          checkStillShared,
        )
        counts.removed += plan.remove.length
        ledger.erase()
      } else if (isOnHub) await sender.send(sourceOf(checkout, terms), plan, checkStillShared)
      if (mayAdd(pin) && rules === undefined)
        throw new KnosError(
          'no_rules',
          `Neither this machine nor ${team.name}'s hub has the team's private rules, so nothing was added.`,
          {
            hint: 'Ask a writer who has them to run `knos sync`.',
          },
        )
      return live.length > 0 && !mayAdd(pin)
    } catch (error) {
      if (errorCode(error) !== 'out_of_step' || tries === TRIES) throw error
      isKnown = false
      shares = await servedShares(context, checkout, team)
    }
  }
}

/** Finds the hub, makes sure that it answers, and gets the team's private rules: undefined if they cannot be had. */
async function greet(
  machine: Machine,
  team: Team,
  shares: readonly Share[],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<typeof findHub<Share>>> & { rules: string | undefined }> {
  const found = await findHub(machine, team, shares)
  const { pin } = found
  const rules = (): string | undefined =>
    pin.rules === null ? '' : findDocument(machine, team, pin.rules)?.text
  if (mayAdd(pin) && rules() === undefined) await refreshGiven(machine, team, { pin, signal })
  else await requireHub(machine, team, pin, signal)
  return { ...found, rules: rules() }
}

/** Returns the shares with a team that this machine would serve now, after catching up with their branches. */
async function servedShares(context: Context, checkout: Checkout, team: Team): Promise<Share[]> {
  const { machine } = checkout
  const inForce = (): Share[] =>
    listTeamShares(checkout, team).filter(
      (share) => isInForce(share, machine.now()) && share.owner === findWallet(machine)?.address,
    )
  if (inForce().length === 0) return []
  // What could not be read might have made something private.
  await refresh(context, checkout, readSources)
  await refreshBranches(context, checkout, inForce())
  const suspension = await suspensionIn(checkout)
  return inForce().filter((share) => !suspension(share))
}

async function planFor(
  project: Project,
  ledger: Ledger,
  terms: Terms,
  thorough: boolean,
): Promise<SlicePlan> {
  const plan = await planSlice(sourceOf(project, terms), digestOfTerms(terms), ledger, thorough)
  if (terms.mayAdd) return plan
  // What cannot be sent again is left as it is, unless part of it was taken back.
  return { ...plan, add: [], remove: plan.withdrawn }
}

function sourceOf(project: Project, { shares, rules }: Terms): SliceSource {
  return { project, grants: shares, rules: teamRules(rules) }
}

function digestOfTerms({ shares, rules, mayAdd }: Terms): string {
  return sha256(
    JSON.stringify([
      shares.map(toSliceGrant),
      shares.map(({ edition, lastClone }) => [edition, lastClone]),
      rules,
      mayAdd,
    ]),
  )
}

function toSliceGrant(share: Share): SliceGrant {
  const { folder, folderId, commits, sessions, facts = 'approved', formerly = [] } = share
  return { folder, folderId, branch: branchInSlice(share), commits, sessions, facts, formerly: [...formerly] }
}

/** Until the chain has said, one who shares is taken to be a writer. */
function mayAdd(pin: Pin | undefined): boolean {
  return !pin || pin.role === 'writer' || pin.role === 'admin'
}

function isEmpty({ add, remove, erase, hasNewTerms }: SlicePlan): boolean {
  return add.length === 0 && remove.length === 0 && !erase && !hasNewTerms
}
