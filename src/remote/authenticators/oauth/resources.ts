import { type Address, getAddress } from 'viem'
import { PATHS } from '../../protocol'

/** The one thing that a token opens: a team's MCP endpoint, or with no team, the owner's. */
export type Resource = { url: string; team: Address | null }

const TEAM_PATH = /^\/teams\/(0x[0-9a-f]{40})\/mcp$/i

export function teamMcpPath(team: string): string {
  return `/teams/${team}${PATHS.mcp}`
}

/** Returns the resource at a path of this server, if there can be one. */
export function resourceAt(issuer: string, path: string): Resource | undefined {
  if (path === PATHS.mcp) return { url: issuer + path, team: null }
  const typed = TEAM_PATH.exec(path)?.[1]?.toLowerCase()
  const team = typed && getAddress(typed)
  return team ? { url: issuer + teamMcpPath(team), team } : undefined
}

/** Returns the resource that a client names by its URL (RFC 8707), if that is on this server. */
export function resourceNamed(issuer: string, named: string): Resource | undefined {
  const url = URL.canParse(named) ? new URL(named) : undefined
  return url?.origin === issuer && !url.hash ? resourceAt(issuer, url.pathname.replace(/\/$/, '')) : undefined
}
