import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { applyRemoving, byFile, planRemoving } from '../../hosts/config/changes'
import { chooseHosts, type FileReport, type Problem, problemOf, reportOn } from '../../hosts/config/report'
import { launcherOn } from '../../hosts/launch/launcher'

export type DisconnectParameters = {
  /** By default, all. */
  hosts?: readonly string[] | undefined
  dryRun?: boolean | undefined
}

export type HostDisconnection = {
  host: string
  name: string
  status: 'would_disconnect' | 'disconnected' | 'unchanged' | 'failed'
  files: FileReport[]
  problem?: Problem
}

export type DisconnectResult = { written: boolean; hosts: HostDisconnection[] }

/** Removes exactly what `connect` added, and returns what changed. The memory stays. */
export async function disconnect(
  context: Context,
  { hosts: names = [], dryRun = false }: DisconnectParameters = {},
): Promise<DisconnectResult> {
  requireOwner(context, 'disconnect a host')
  const { machine } = context
  const hosts = chooseHosts(names).map(({ id: host, name, setup }): HostDisconnection => {
    const files: FileReport[] = []
    let problem: Problem | undefined
    // In reverse, so that a folder is empty by the time the file that it was made for goes.
    for (const [file, additions] of byFile(setup(machine, launcherOn(machine)).additions).reverse())
      try {
        const change = planRemoving(machine, file, additions)
        files.unshift(reportOn(change, dryRun ? undefined : applyRemoving(machine, change)))
      } catch (error) {
        problem = problemOf(error)
      }
    if (problem) return { host, name, status: 'failed', files, problem }
    const done = dryRun ? 'would_disconnect' : 'disconnected'
    return { host, name, status: files.some(({ change }) => change !== 'none') ? done : 'unchanged', files }
  })
  return { written: !dryRun, hosts }
}
