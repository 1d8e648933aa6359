import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { chooseNetwork, LOCAL, type NetworkChoice, type NetworkFlags } from '../../chain/network-choice'
import { roleFor } from '../../chain/read-grants'
import { KnosError } from '../../errors'
import { signIn } from '../../remote/authenticators/siwe/sign-in'
import { fetchFromOwner } from '../../remote/fetch-from-owner'
import { endSilence } from '../../remote/owner-notes'
import { PATHS, SharedFolders } from '../../remote/protocol'
import { dialFrom } from '../../remote/transports/transports'
import { folderIdOf } from '../../sharing/folder-id'
import { readPeerGrants } from '../../sharing/grant-view'
import { networkFor } from '../../sharing/kept-network'
import { listPeers, savePeer } from '../../sharing/machine-database'
import { signerOf } from '../../sharing/own-wallet'
import { nicknamed, resolvePeople } from '../../sharing/people'
import { parseOwnerOrigin } from '../../text/origin'
import { printable, printableLine } from '../../text/printable'

export type JoinParameters = NetworkFlags & {
  url: string
  /** The owner's address, Basename or ENS name. Their server must prove it. */
  owner: string
  /** A nickname for the owner, to use with `from`. */
  name?: string | undefined
  /** Allow plain HTTP beyond loopback. */
  insecureHttp?: boolean | undefined
}

export type JoinResult = {
  url: string
  owner: string
  ownerName: string | null
  reader: string
  folders: {
    repo: string
    path: string
    folderId: string
    role: string
    network: string
    expiresAt: string | null
    /** Whether the chain holds a live grant of this id. Null on the owner's `local` network. */
    verified: boolean | null
  }[]
}

/** Signs in to an owner, remembers where they are, and returns their folders as checked against the chain. */
export async function join(context: Context, parameters: JoinParameters): Promise<JoinResult> {
  requireOwner(context, 'join an owner')
  const { machine } = context
  const url = parseOwnerOrigin(parameters.url, parameters)
  const peers = listPeers(machine)
  const known = peers.map(({ owner, name }) => ({ address: owner, name }))
  const usual = networkFor(machine, undefined, parameters)
  const [person] = await resolvePeople(machine, parameters.owner, { known, network: usual })
  const { address: owner, name } = nicknamed(person, parameters.name, known)

  const account = signerOf(context)
  const dial = dialFrom({ machine, networks: [usual] })
  const token = await signIn(account, { url, owner, now: machine.now() }, dial)
  const { folders, unanswered = [] } = await fetchFromOwner(dial, SharedFolders, url + PATHS.shares, {
    headers: { authorization: `Bearer ${token}` },
  })
  if (folders.some(({ salt, path, folderId }) => folderIdOf(salt, path) !== folderId))
    throw new KnosError('bad_folder_id', `${url} listed a folder whose id is not the hash of its name.`, {
      hint: 'Tell the owner: something between you may be changing the list.',
    })

  const before = peers.find((peer) => peer.owner === owner)
  const reach = (network: string): NetworkChoice => {
    const kept = before?.networks.find((each) => each.name === network)
    const rpcUrl = network === LOCAL ? undefined : parameters.rpcUrl
    return chooseNetwork({ env: machine.env, network, rpcUrl, kept, fallback: usual })
  }
  const current = [...new Set(folders.map(({ network }) => network))].map(reach)
  const grants = await readPeerGrants(machine, { owner, networks: current }, account.address, {})

  // What was known of a repo that the owner cannot check just now still stands.
  const unchecked = unanswered.map(printable)
  const earlier = before?.folders.filter(({ repo }) => unchecked.includes(repo)) ?? []
  const earlierNetworks = (before?.networks ?? []).filter(
    ({ name }) =>
      !current.some((each) => each.name === name) &&
      (current.length === 0 || earlier.some(({ network }) => network === name)),
  )
  if (unchecked.length > 0)
    context.onNotice(
      `The owner could not check ${printableLine(unchecked.join(', '), 200)} just now. Join again later to list it.`,
    )
  endSilence(machine, owner)
  savePeer(machine, {
    owner,
    name,
    url,
    folders: folders
      .map(({ expiresAt, ...folder }) => ({
        ...folder,
        repo: printable(folder.repo),
        path: printable(folder.path),
      }))
      .concat(earlier),
    networks: [...current, ...earlierNetworks],
  })
  return {
    url,
    owner,
    ownerName: name,
    reader: account.address,
    folders: folders.map(({ salt, ...folder }) => ({
      ...folder,
      role: roleFor(owner, folder.folderId),
      verified:
        grants.get(folder.network)?.some(({ folderId, live }) => live && folderId === folder.folderId) ??
        null,
    })),
  }
}
