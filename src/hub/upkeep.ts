import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { Context } from '../access/context'
import type { Chain } from '../chain/chain'
import { openChain, withChain } from '../chain/chain'
import { sendOrThrow } from '../chain/send'
import { settingCall } from '../chain/teams/change-call'
import { seal } from '../chain/teams/seal'
import { withWalletTurn } from '../chain/wallet-turn'
import { KnosError } from '../errors'
import { knosHome } from '../machine'
import { findHub } from '../remote/hub/find-hub'
import type { Signer } from '../sharing/own-wallet'
import type { Team } from '../sharing/teams/team-records'
import { tryFileLock } from '../store/file-lock'
import { scrubSlice } from '../store/memory/slice-store'
import { check } from './check'
import { pruneClaims } from './claim-table'
import type { Hub } from './hub'
import { eraseHubFolder, hubFolder, openHub } from './hub'
import { slicesOf } from './readable'

/** Returns the hub of a team if the chain names this wallet as that. If it no longer does, the slices are erased. */
export async function startHub(
  context: Context,
  team: Team,
  signer: Signer,
): Promise<{ hub: Hub; url: string | null } | undefined> {
  const { machine } = context
  const { pin, block } = await findHub(machine, team)
  if (pin.hub !== signer.address) {
    eraseHubFolder(hubFolder(machine, team))
    return undefined
  }
  // Each would take batches that the other never heard of.
  const release = tryFileLock(join(knosHome(machine), 'locks', `hub-${team.address}`))
  if (!release)
    throw new KnosError('hub_running', 'Another `knos serve` on this machine is its hub already.', {
      hint: 'This one takes over once that has stopped.',
    })
  let chain: Chain | undefined
  try {
    chain = await openChain(machine, team.network)
    return {
      hub: openHub(context, team, { address: signer.address, since: block, chain, release }),
      url: pin.url,
    }
  } catch (error) {
    chain?.close()
    release()
    throw error
  }
}

/** Writes on the chain where members are to find the hub. */
export async function recordHubUrl({ machine, team }: Hub, signer: Signer, url: string): Promise<void> {
  await withChain(machine, team.network, (chain) =>
    withWalletTurn(chain, signer, () =>
      sendOrThrow(chain, signer, settingCall(team.address, 'location', seal(team.secret, url))),
    ),
  )
  await findHub(machine, team)
}

/** Erases what has ended while nobody was reading, and rewrites each slice that has had a removal. */
export async function sweep(hub: Hub): Promise<void> {
  await check(hub, hub.address, { slices: slicesOf(hub) })
  pruneClaims(hub)
  for (const slice of slicesOf(hub)) {
    if (hub.slices.get(slice.name) === slice) scrubSlice(slice.store)
    await setImmediate()
  }
}
