import { basename } from 'node:path'
import {
  chooseNetwork,
  chooseNetworkName,
  type NetworkChoice,
  type NetworkFlags,
} from '../chain/network-choice'
import type { Machine } from '../machine'
import type { Project } from '../project/project'
import { settings } from '../store/settings'
import { readHomeSetting, writeHomeSetting } from './machine-database'

/** A project's folder and its access.db: all that sharing needs of it. */
export type ProjectAccess = Pick<Project, 'machine' | 'folder' | 'access'>

const NETWORK = 'network'

/** Returns the network that a repo shares on, once it has one. */
export function keptNetwork({ access }: ProjectAccess): NetworkChoice | undefined {
  return settings.get<NetworkChoice | null>(access, NETWORK) ?? undefined
}

/** Makes this the repo's network; null leaves it free to choose again. */
export function keepNetwork({ machine, folder, access }: ProjectAccess, choice: NetworkChoice | null): void {
  settings.set(access, NETWORK, choice)
  // A copy outside the repo's folder tells `unshare --all` where to look if that folder is deleted.
  writeHomeSetting(machine, `${NETWORK} of ${basename(folder)}`, choice)
}

/** Makes this the network of repos that have none yet. */
export function keepDefaultNetwork(machine: Machine, choice: NetworkChoice): void {
  writeHomeSetting(machine, NETWORK, choice)
}

/** Returns the machine's default network, if one was set. */
export function keptDefaultNetwork(machine: Machine): NetworkChoice | undefined {
  return readHomeSetting<NetworkChoice>(machine, NETWORK)
}

/** Returns the name of the machine's network, for a command that asks no node and so needs no RPC. */
export function defaultNetworkName(machine: Machine, { network, rpcUrl }: NetworkFlags): string {
  const fallback = keptDefaultNetwork(machine)
  return chooseNetworkName({ network, rpcUrl, env: machine.env, fallback })
}

/** Returns the network for a command, in a repo or outside any. */
export function networkFor(
  machine: Machine,
  repo: ProjectAccess | Pick<ProjectAccess, 'folder'> | undefined,
  flags: NetworkFlags = {},
): NetworkChoice {
  const kept = repo && 'access' in repo ? keptNetwork(repo) : undefined
  const names = kept ? [] : repo ? [`${NETWORK} of ${basename(repo.folder)}`, NETWORK] : [NETWORK]
  const fallback = names.map((name) => readHomeSetting<NetworkChoice>(machine, name)).find(Boolean)
  return chooseNetwork({ network: flags.network, rpcUrl: flags.rpcUrl, env: machine.env, kept, fallback })
}
