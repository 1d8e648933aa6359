import { type Address, decodeFunctionResult, encodeFunctionData, type Hex, zeroAddress } from 'viem'
import { call } from 'viem/actions'
import { messageOf } from '../../errors'
import { SECOND } from '../../text/time'
import { abi, address as factory } from '../artifacts/knos-teams'
import type { Chain } from '../chain'
import { rootCause } from '../chain'
import type { Head } from '../fresh'
import { headFrom, readFresh } from '../fresh'
import { NEVER } from '../read-grants'
import type { Role } from './roles'
import { roleOf } from './roles'
import { hashOrNull } from './view-team'

export type HeldFolder = { owner: Address; folderId: Hex }

/** The hub, and the hashes of what it keeps for the team. Each is null if there is none. */
export type TeamSettings = {
  hub: Address | null
  /** Rises each time that the hub changes. */
  hubEpoch: number
  sealedHubLocation: Hex
  instructions: Hex | null
  rules: Hex | null
}

const NO_SETTINGS: TeamSettings = {
  hub: null,
  hubEpoch: 0,
  sealedHubLocation: '0x',
  instructions: null,
  rules: null,
}

export type Verdict<Folder> = {
  head: Head
  /** Null unless the reader is a member now, by the chain's clock and by this machine's. */
  member: { role: Role; expiresAt: number | null; only: Hex | null } | null
  settings: TeamSettings
  /** Those of the folders that the team may read. */
  live: Folder[]
}

export type CheckReadParameters<Folder> = {
  team: Address
  reader: Address
  folders: readonly Folder[]
  /** A block that the chain is known to have. A node that answers from before it is behind. */
  notBefore?: number
}

/** As many of one owner's folders as the contract looks at in one list. */
const FOLDERS_PER_LIST = 50

/** Returns what a reader is in a team, and which of some folders are granted to it, from one `eth_call`. */
export function checkRead<Folder extends HeldFolder>(
  chain: Chain,
  { team, reader, folders, notBefore = 0 }: CheckReadParameters<Folder>,
): Promise<Verdict<Folder>> {
  const lists = [...new Set(folders.map(({ owner }) => owner))].flatMap((owner) => {
    const theirs = folders.filter((folder) => folder.owner === owner)
    return Array.from({ length: Math.ceil(theirs.length / FOLDERS_PER_LIST) }, () => ({
      owner,
      folders: theirs.splice(0, FOLDERS_PER_LIST),
    }))
  })
  const held = lists.map(({ owner, folders }) => ({
    owner,
    folderIds: folders.map(({ folderId }) => folderId),
  }))
  const request = {
    to: factory,
    data: encodeFunctionData({ abi, functionName: 'check', args: [team, reader, held] }),
  } as const
  return readFresh(chain, async (blockTag) => {
    const { data } = await call(chain.client, { ...request, blockTag }).catch((error: unknown) => {
      if (/revert/i.test(messageOf(rootCause(error)))) return { data: undefined }
      throw error
    })
    // The team is known to exist, so a node that lacks it or its factory is far behind.
    const verdict = data && decodeFunctionResult({ abi, functionName: 'check', data })
    if (!verdict || verdict.blockNumber < notBefore)
      return { head: { blockNumber: -1, timestamp: 0 }, member: null, settings: NO_SETTINGS, live: [] }
    const { rank, expiresAt, only } = verdict.reader
    const { hub, hubEpoch, sealedHubLocation, instructionsHash, privateRulesHash } = verdict.settings
    const role = chain.machine.now() / SECOND < expiresAt ? roleOf(rank) : undefined
    return {
      head: headFrom(chain, [verdict.chainId, verdict.blockNumber, verdict.timestamp]),
      member: role
        ? {
            role,
            expiresAt: expiresAt === NEVER ? null : Number(expiresAt),
            only: hashOrNull(only),
          }
        : null,
      settings: {
        hub: hub === zeroAddress ? null : hub,
        hubEpoch,
        sealedHubLocation,
        instructions: hashOrNull(instructionsHash),
        rules: hashOrNull(privateRulesHash),
      },
      live: lists.flatMap(({ folders }, at) =>
        folders.filter((_, bit) => ((verdict.live[at] ?? 0n) >> BigInt(bit)) & 1n),
      ),
    }
  })
}
