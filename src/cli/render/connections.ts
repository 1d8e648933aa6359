import type { HostConnection } from '../../actions/agents/connect'
import type { HostDisconnection } from '../../actions/agents/disconnect'
import type { FileReport } from '../../hosts/config/report'
import type { Style } from '../terminal'
import { indent, lines, table } from './layout'

type Report = HostConnection | HostDisconnection

const STATUS: Record<Report['status'], string> = {
  not_found: 'not found',
  would_connect: 'would be connected',
  connected: 'connected',
  unchanged: 'already connected',
  would_disconnect: 'would be disconnected',
  disconnected: 'disconnected',
  failed: 'failed',
}
const HOLDS: Record<FileReport['holds'][number], string> = {
  server: 'MCP entry',
  hooks: 'hooks',
  plugin: 'hooks',
  skill: 'skill',
  launcher: 'launcher',
}

/** Returns one host's heading, and a line for each file that changes. */
export function renderHost({ name, status, files, problem }: Report, { bold, dim, red }: Style): string {
  const rows = files
    .filter(({ change }) => change !== 'none')
    .flatMap(({ change, path, holds, backup }) => [
      [change, `${path}  ${dim(holds.map((kind) => HOLDS[kind]).join(', '))}`],
      ...(backup ? [['', dim(`backup: ${backup}`)]] : []),
    ])
  return lines(
    `${bold(name)}: ${problem ? red(STATUS[status]) : STATUS[status]}`,
    indent(lines(table(rows), problem?.message, problem?.hint)),
  )
}
