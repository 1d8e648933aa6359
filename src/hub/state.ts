import { setTimeout as sleep } from 'node:timers/promises'
import type { HubState, ReplyOf, RequestOf } from '../remote/hub/routes'
import { findDocument } from '../sharing/teams/documents'
import { SECOND } from '../text/time'
import { check } from './check'
import { claimsShown } from './claims'
import { auditFacts, briefFacts } from './facts'
import type { Hub } from './hub'
import type { Member } from './readable'
import { limitOf, readable, slicesOf } from './readable'
import type { Slice } from './slices'

/** Under the 30 seconds after which a caller, or a proxy, gives up. */
const LONGEST_WAIT_MS = 25 * SECOND
/** Changes come in runs, and each telling costs a call to the chain for each member. */
const SETTLE_MS = 500

/** The facts that each member's machine was last given, so that the same ones are audited once. */
const lastGiven = new WeakMap<Hub, Map<string, string>>()

/** Returns what a member's hooks need. If they have it already, it waits for a change, and asks the chain nothing until then. */
export async function stateFor(
  hub: Hub,
  member: Member,
  { machine, version }: RequestOf<'state'>,
): Promise<ReplyOf<'state'>> {
  if (version !== undefined && hub.members.get(member.address)) {
    if (version === hub.version && !(await nextChange(hub))) return { state: null }
    await sleep(SETTLE_MS, undefined, { ref: false })
  }
  // Read before the chain is asked, so that the member hears again of whatever changes meanwhile.
  const current = hub.version
  const slices = slicesOf(hub)
  const checked = await check(hub, member.address, { slices })
  const { settings, rules } = checked
  limitOf(hub, member, checked)
  const role = checked.member?.role as HubState['role']
  const open = rules ? readable(hub, member, checked, slices) : []
  const isOwn = ({ record }: Slice): boolean => record.owner === member.address
  const facts = briefFacts(open, (slice) => isOwn(slice) && slice.record.manifest.place.startsWith(machine))

  const given = facts.map(({ signed }) => signed.fact.id)
  const last = lastGiven.get(hub) ?? new Map<string, string>()
  if (given.length > 0 && last.get(member.address) !== given.join())
    auditFacts(hub, member, checked, 'brief', facts)
  lastGiven.set(hub, last.set(member.address, given.join()))

  const kinds = (['instructions', 'rules'] as const).filter(
    (kind) => settings[kind] !== null && (kind !== 'rules' || role !== 'reader'),
  )
  const found = kinds.map((kind) => [kind, findDocument(hub.machine, hub.team, settings[kind])] as const)
  return {
    state: {
      version: current,
      role,
      slices: open.map(({ slice, grants }) => {
        const { owner, manifest, syncedAt, isAsSent } = slice.record
        const number = isOwn(slice) && isAsSent ? manifest.number : null
        const folders = grants.map(({ folder }) => folder).filter((folder) => !rules?.rules?.hides(folder))
        return { owner, place: manifest.place, repo: manifest.repo, folders, syncedAt, number }
      }),
      claims: claimsShown(hub, open, rules?.rules),
      facts,
      documents: Object.fromEntries(found.filter(([, document]) => document)),
      lacks: found.flatMap(([kind, document]) => (document ? [] : [kind])),
    },
  }
}

function nextChange({ watchers }: Hub): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (hasChanged: boolean): void => {
      watchers.delete(wake)
      clearTimeout(timer)
      resolve(hasChanged)
    }
    const wake = (): void => end(true)
    const timer = setTimeout(end, LONGEST_WAIT_MS, false).unref()
    watchers.add(wake)
  })
}
