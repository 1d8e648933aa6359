import { alters, byFile, planAdding } from '../../hosts/config/changes'
import { isInstalled } from '../../hosts/config/installed'
import { obstacleTo } from '../../hosts/config/obstacle'
import type { Setup } from '../../hosts/config/setup'
import { HOSTS } from '../../hosts/hosts'
import type { Machine } from '../../machine'
import { counted } from '../../text/phrases'
import { handshake } from '../agents/handshake'
import { launcherOn } from '../agents/wiring'
import { type Check, type Finding, failure } from './check'

/** Returns a check of the MCP server, and of each host that is installed. */
export async function checkHosts(machine: Machine): Promise<Check[]> {
  const launcher = launcherOn(machine)
  const answer = await handshake(machine, launcher)
  const server = answer.ok
    ? ({ status: 'ok', detail: `Answered a handshake with ${counted(answer.tools.length, 'tool')}` } as const)
    : ({ status: 'failed', detail: answer.error, fix: 'Install knos again.' } as const)
  return [
    { area: 'host', name: 'server', ...server },
    ...HOSTS.flatMap(({ id, setup: setupOn }): Check[] => {
      const setup = setupOn(machine, launcher)
      return isInstalled(machine, setup) ? [{ area: 'host', name: id, ...checkHost(id, setup) }] : []
    }),
  ]
}

function checkHost(id: string, setup: Setup): Finding {
  const fix = `Run \`knos connect --write ${id}\`.`
  try {
    const changes = byFile(setup.additions).map(([file, each]) => planAdding(file, each))
    const [stale] = changes.filter(alters)
    // Without the NULs, a config in UTF-16 reads like any other.
    const texts = changes.map(({ before }) => before?.toString().replaceAll('\0', '') ?? '')
    if (!texts.some((text) => /"knos"\s*:|mcp_servers\.["']?knos\b|knos(\.js)?\W{0,2} hook/.test(text)))
      return { status: 'warning', detail: 'Installed, but not connected.', fix }
    if (stale)
      return { status: 'failed', detail: `${stale.file} lacks knos's entry, or has another copy's.`, fix }
    const obstacle = obstacleTo(setup)
    if (obstacle)
      return { status: 'warning', detail: `Connected, but ${obstacle.reason}.`, fix: obstacle.fix }
    return { status: 'ok', detail: 'Connected' }
  } catch (error) {
    return failure(error)
  }
}
