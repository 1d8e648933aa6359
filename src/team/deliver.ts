import type { Context } from '../access/context'
import { networkFacts } from '../chain/network-choice'
import { errorCode, KnosError } from '../errors'
import type { Machine } from '../machine'
import type { Checkout } from '../project/project'
import { askTimeoutOf } from '../remote/ask-timeout'
import { requireHub } from '../remote/hub/call-hub'
import type { FoundHub } from '../remote/hub/find-hub'
import { findHub } from '../remote/hub/find-hub'
import { hubInTime } from '../remote/hub/hub-in-time'
import { cloneMarks } from '../sharing/teams/clone-marks'
import { findDocument } from '../sharing/teams/documents'
import { machineIdOf, placeOf } from '../sharing/teams/team-ids'
import type { Team } from '../sharing/teams/team-records'
import type { Share } from '../store/access/shares'
import type { LastSync, Ledger } from './ledger'
import type { SlicePlan } from './plan-slice'
import { planSlice } from './plan-slice'
import { refreshGiven } from './refresh-given'
import type { Counts } from './send-batches'
import { senderTo } from './send-batches'
import { digestOfTerms, listTeamShares, mayAdd, servedShares, sourceOf, toSliceGrant } from './slice-terms'

/** A slice that has something to send. `counts` grows as batches land, so it is true after a failure too. */
export type Delivery = {
  team: Team
  ledger: Ledger
  plan: SlicePlan
  shares: Share[]
  counts: Counts
  /** Ask the hub what it has, even if the ledger says. */
  thorough: boolean
  signal?: AbortSignal | undefined
}

const TRIES = 4

/** Sends a slice's changes to the hub, starting again if either side changes meanwhile. Returns whether it is frozen. */
export async function deliver(context: Context, checkout: Checkout, first: Delivery): Promise<boolean> {
  let delivery = first
  for (let tries = 1; ; tries++) {
    try {
      return await deliverOnce(context, checkout, delivery)
    } catch (error) {
      if (errorCode(error) !== 'out_of_step' || tries === TRIES) throw error
      delivery = { ...first, thorough: true, shares: await servedShares(context, checkout, first.team) }
    }
  }
}

async function deliverOnce(context: Context, checkout: Checkout, delivery: Delivery): Promise<boolean> {
  const { machine, repo } = checkout
  const { team, ledger, counts, shares, signal } = delivery
  const asBefore = JSON.stringify(listTeamShares(checkout, team))
  // Always asked afresh: nothing may go to a machine that is no longer the hub, or under rules that have changed.
  const { pin, live, block, rules } = await hubInTime(machine, team, askTimeoutOf(machine.env), (late) =>
    greet(machine, team, shares, signal ? AbortSignal.any([signal, late]) : late),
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
  const to = { machine, team, pin, block, terms: manifest, signal }
  // A memory that was made again is filed anew, and nothing could be taken out of its old slice.
  const former = ledger.head()?.place
  if (former && former !== manifest.place && former.startsWith(machineIdOf(machine))) {
    const emptied = { ...manifest, place: former, grants: [] }
    await senderTo({ ...to, terms: emptied }, ledger, terms.rules, counts, context).erase()
  }
  const sender = senderTo(to, ledger, terms.rules, counts, context)

  const isKnown = !delivery.thorough && typeof ledger.head()?.number === 'number'
  if (!isKnown) await sender.relist()
  const plan =
    isKnown && delivery.plan.sent.terms === digestOfTerms(terms)
      ? delivery.plan
      : await planSlice(checkout, terms, ledger, { thorough: true })
  const planSince = (last: LastSync): Promise<SlicePlan> => {
    if (JSON.stringify(listTeamShares(checkout, team)) === asBefore)
      return planSlice(checkout, terms, ledger, { last })
    throw new KnosError('out_of_step', 'The share changed while it was being sent.', {
      hint: 'Run `knos sync`.',
    })
  }

  if (live.length === 0) {
    await sender.erase()
    counts.removed += plan.remove.length
  } else if (terms.mayAdd || plan.remove.length > 0 || typeof ledger.head()?.number === 'number')
    await sender.send(sourceOf(checkout, terms), plan, planSince)
  if (mayAdd(pin) && rules === undefined)
    throw new KnosError(
      'no_rules',
      `Neither this machine nor ${team.name}'s hub has the team's private rules, so nothing was added.`,
      { hint: 'Ask a writer who has them to run `knos sync`.' },
    )
  return live.length > 0 && !mayAdd(pin)
}

/** Finds the hub, makes sure that it answers, and gets the team's private rules: undefined if they cannot be had. */
async function greet(
  machine: Machine,
  team: Team,
  shares: readonly Share[],
  signal: AbortSignal,
): Promise<FoundHub<Share> & { rules: string | undefined }> {
  const found = await findHub(machine, team, shares, signal)
  const { pin } = found
  const rules = (): string | undefined =>
    pin.rules === null ? '' : findDocument(machine, team, pin.rules)?.text
  if (mayAdd(pin) && rules() === undefined) await refreshGiven(machine, team, { pin, signal })
  else await requireHub(machine, team, pin, signal)
  return { ...found, rules: rules() }
}
