import { explainChainError } from '../chain/chain'
import { pauseAfter } from '../chain/patience'
import type { HeldFolder, Verdict } from '../chain/teams/check-read'
import { checkRead } from '../chain/teams/check-read'
import type { KnosError } from '../errors'
import { unlessDiskRefuses } from '../errors'
import { SECOND } from '../text/time'
import type { Hub, HubRules } from './hub'
import { isOpen, retireHub } from './hub'
import { noteRules } from './note-rules'
import { endedAfter, SUBJECTS } from './notices'
import { applyRules, dropGrants } from './prune'
import { refusal } from './refusal'
import type { Slice } from './slices'

type Hex = `0x${string}`

/** All that one look at the chain says of a request. */
export type Check = Pick<Verdict<HeldFolder>, 'member' | 'settings'> & {
  block: number
  /** Undefined while the hub lacks those that the chain names. */
  rules: HubRules | undefined
  isLive: (owner: Hex, folderId: Hex) => boolean
}

export type CheckOptions = {
  /** The slices whose grants to ask about. */
  slices: readonly Slice[]
  /** Further grants, of a slice that is being sent. */
  folders?: readonly HeldFolder[]
  /** A block to wait for, for a little while. Only this request waits. */
  block?: number
}

const WAIT_FOR_BLOCK_MS = 3 * SECOND

/**
 * Asks the chain, in one `eth_call`, who a reader is and which grants are live. On the way it erases what has
 * ended, and gives up the team if another machine is now its hub. Nothing is cached.
 */
export async function check(
  hub: Hub,
  reader: Hex,
  { slices, folders = [], block = 0 }: CheckOptions,
): Promise<Check> {
  const held = slices.flatMap(({ record: { owner, manifest } }) =>
    manifest.grants.map(({ folderId }) => ({ owner, folderId })),
  )
  const { head, member, settings, live } = await askChain(hub, reader, [...held, ...folders], block)
  if (settings.hub !== hub.address) retireHub(hub)
  if (!isOpen(hub)) throw notHub()

  const setOf = (some: readonly HeldFolder[]): Set<string> =>
    new Set(some.map(({ owner, folderId }) => SUBJECTS.grant(owner, folderId)))
  const [asked, granted] = [setOf(held), setOf(live)]
  const rules = noteRules(hub, settings.rules, head.blockNumber)
  for (const slice of slices.filter((each) => hub.slices.get(each.name) === each)) {
    const { owner, manifest, block: seenAt } = slice.record
    const hasEnded = (grant: string): boolean =>
      asked.has(grant) && !granted.has(grant) && head.blockNumber >= seenAt
    const ended = manifest.grants
      .map(({ folderId }) => folderId)
      .filter((id) => hasEnded(SUBJECTS.grant(owner, id)))
    // What has ended is not served, whether or not there is room to erase it.
    if (ended.length > 0) unlessDiskRefuses(() => dropGrants(hub, slice, ended))
    if (rules && hub.slices.has(slice.name)) applyRules(hub, slice, rules)
  }

  const ended = endedAfter(hub, head.blockNumber)
  const isMember = member !== null && !ended.has(SUBJECTS.member(reader))
  if (isMember || hub.members.has(reader)) hub.members.set(reader, isMember)
  return {
    block: head.blockNumber,
    member: isMember ? member : null,
    settings,
    rules,
    isLive(owner, folderId): boolean {
      const grant = SUBJECTS.grant(owner, folderId)
      return granted.has(grant) && !ended.has(grant) && !ended.has(SUBJECTS.slices(owner))
    },
  }
}

async function askChain(
  hub: Hub,
  reader: Hex,
  folders: readonly HeldFolder[],
  block: number,
): Promise<Verdict<HeldFolder>> {
  const { chain, team, since } = hub
  const deadline = performance.now() + WAIT_FOR_BLOCK_MS
  for (let tries = 1; ; tries++) {
    const verdict = await checkRead(chain, { team: team.address, reader, folders, notBefore: since }).catch(
      (error: unknown) => {
        throw isOpen(hub) ? explainChainError(error) : notHub()
      },
    )
    if (verdict.head.blockNumber >= block || performance.now() > deadline) return verdict
    await pauseAfter(chain.patience, tries)
  }
}

function notHub(): KnosError {
  return refusal('not_hub', 'This machine is no longer the hub of that team.')
}
