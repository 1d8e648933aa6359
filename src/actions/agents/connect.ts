import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { alters, applyAdding, byFile, planAdding } from '../../hosts/config/changes'
import { configuredServers } from '../../hosts/config/configured'
import { isInstalled } from '../../hosts/config/installed'
import { obstacleTo } from '../../hosts/config/obstacle'
import { chooseHosts, type FileReport, type Problem, problemOf, reportOn } from '../../hosts/config/report'
import type { Setup } from '../../hosts/config/setup'
import { launcherOn } from '../../hosts/launch/launcher'
import type { Handshake } from '../../hosts/probe/handshake'
import type { Machine } from '../../machine'

export type ConnectParameters = {
  /** Hosts to connect whether or not they are found; by default, all that are found. */
  hosts?: readonly string[] | undefined
  /** Without it, nothing is changed. */
  write?: boolean | undefined
}

export type HostConnection = {
  host: string
  name: string
  status: 'not_found' | 'would_connect' | 'connected' | 'unchanged' | 'failed'
  files: FileReport[]
  /** What the person must still do. */
  steps: string[]
  problem?: Problem
}

export type ConnectResult = {
  written: boolean
  /** What each host comes to run, through its launcher. */
  command: string[]
  hosts: HostConnection[]
  /** The proof that the command works, after a write. */
  handshake?: Handshake
}

/** Adds knos's MCP entry, hooks and skill to each host, and returns what changed or would change. */
export async function connect(
  context: Context,
  { hosts: names = [], write = false }: ConnectParameters = {},
): Promise<ConnectResult> {
  requireOwner(context, 'connect a host')
  const { machine } = context
  const launcher = launcherOn(machine)
  if (/[\\/]_npx[\\/]/.test(launcher.script))
    context.onNotice("This knos is in npx's cache, which npm may clear. Install it, then connect again.")
  const chosen = chooseHosts(names).map(({ id, name, setup }) => ({
    id,
    name,
    setup: setup(machine, launcher),
  }))
  const hosts = chosen.map(({ id, name, setup }): HostConnection => {
    if (names.length > 0 || isInstalled(machine, setup))
      return { host: id, name, ...connectHost(machine, setup, write) }
    return { host: id, name, status: 'not_found', files: [], steps: [] }
  })
  const result = { written: write, command: [launcher.node, launcher.script, 'mcp'], hosts }
  const wired = chosen[hosts.findIndex(({ status }) => status === 'connected' || status === 'unchanged')]
  const [server] = write && wired ? configuredServers(wired.setup) : []
  if (!server) return result
  return {
    ...result,
    handshake: await (await import('../../hosts/probe/handshake')).handshake(machine, server),
  }
}

function connectHost(machine: Machine, setup: Setup, write: boolean): Omit<HostConnection, 'host' | 'name'> {
  const files: FileReport[] = []
  try {
    // All are planned before any is written: a hook without its server would deny edits that no one can override.
    const changes = byFile(setup.additions).map(([file, additions]) => planAdding(file, additions))
    for (const change of changes)
      files.push(reportOn(change, write ? applyAdding(machine, change) : undefined))
    const fixes = [obstacleTo(setup)?.fix ?? []].flat()
    if (!changes.some(alters)) return { status: 'unchanged', files, steps: fixes }
    return {
      status: write ? 'connected' : 'would_connect',
      files,
      steps: [...new Set([...fixes, ...setup.steps])],
    }
  } catch (error) {
    return { status: 'failed', files, steps: [], problem: problemOf(error) }
  }
}
