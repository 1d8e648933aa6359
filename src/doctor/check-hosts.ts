import { alters, byFile, planAdding } from '../hosts/config/changes'
import { configuredHooks, configuredServers } from '../hosts/config/configured'
import { isInstalled } from '../hosts/config/installed'
import { obstacleTo } from '../hosts/config/obstacle'
import type { Setup } from '../hosts/config/setup'
import { HOSTS } from '../hosts/hosts'
import { launcherOn } from '../hosts/launch/launcher'
import { handshake } from '../hosts/probe/handshake'
import { tryHook } from '../hosts/probe/try-hook'
import type { Machine } from '../machine'
import { counted } from '../text/phrases'
import { type Check, type Finding, failure } from './check'

/** Returns a check of the MCP server, and of each host that is installed. */
export async function checkHosts(machine: Machine): Promise<Check[]> {
  const launcher = launcherOn(machine)
  const { node, script, env } = launcher
  const answer = await handshake(machine, { command: node, args: [script, 'mcp'], env })
  const server = answer.ok
    ? ({ status: 'ok', detail: `Answered a handshake with ${counted(answer.tools.length, 'tool')}` } as const)
    : ({ status: 'failed', detail: answer.error, fix: 'Install knos again.' } as const)
  const hosts = HOSTS.map(({ id, setup }) => ({ id, setup: setup(machine, launcher) }))
    .filter(({ setup }) => isInstalled(machine, setup))
    .map(
      async ({ id, setup }): Promise<Check> => ({
        area: 'host',
        name: id,
        ...(await checkHost(machine, id, setup).catch(failure)),
      }),
    )
  return [{ area: 'host', name: 'server', ...server }, ...(await Promise.all(hosts))]
}

async function checkHost(machine: Machine, id: string, setup: Setup): Promise<Finding> {
  const fix = `Run \`knos connect --write ${id}\`.`
  const changes = byFile(setup.additions).map(([file, each]) => planAdding(file, each))
  // Without the NULs, a config in UTF-16 reads like any other.
  const texts = changes.map(({ before }) => before?.toString().replaceAll('\0', '') ?? '')
  if (!texts.some((text) => /"knos"\s*:|mcp_servers\.["']?knos\b|knos(\.js|\.sh)?\W{0,2} hook/.test(text)))
    return { status: 'warning', detail: 'Installed, but not connected.', fix }
  const outdated = changes.filter(alters)
  const stale = outdated.find(({ holds }) => !holds.includes('launcher'))
  if (stale)
    return {
      status: 'failed',
      detail: `${stale.file} lacks knos's entry, or has an older one or another copy's.`,
      fix,
    }

  const broken = await tryEntries(machine, setup)
  if (broken)
    return {
      status: 'failed',
      detail: broken,
      fix: outdated.length > 0 ? fix : `Mend that, or run \`knos disconnect ${id}\` and connect it again.`,
    }
  const obstacle = obstacleTo(setup)
  if (obstacle) return { status: 'warning', detail: `Connected, but ${obstacle.reason}.`, fix: obstacle.fix }
  if (outdated.length > 0)
    return { status: 'warning', detail: 'Connected, but set up by another copy of Node or knos.', fix }
  return { status: 'ok', detail: 'Connected' }
}

/** Starts what the host would start, and returns the first thing that went wrong. */
async function tryEntries(machine: Machine, setup: Setup): Promise<string | undefined> {
  for (const server of configuredServers(setup)) {
    const answer = await handshake(machine, server)
    if (!answer.ok) return answer.error
  }
  for (const hook of configuredHooks(setup)) {
    const problem = await tryHook(machine, hook)
    if (problem) return problem
  }
  return undefined
}
