import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { messageOf } from '../../errors'
import type { Launcher } from '../../hosts/config/setup'
import type { Machine } from '../../machine'
import { VERSION } from '../../version'

export type Handshake = { ok: true; tools: string[] } | { ok: false; error: string }

const TIMEOUT_MS = 20_000

/** Starts the server as a host would, from the home folder, and returns the tools that it lists. */
export async function handshake({ home }: Machine, { node, script, env }: Launcher): Promise<Handshake> {
  const client = new Client({ name: 'knos-connect', version: VERSION })
  const start = { command: node, args: [script, 'mcp'], cwd: home, env: { HOME: home, ...env } }
  try {
    await client.connect(new StdioClientTransport({ ...start, stderr: 'ignore' }), { timeout: TIMEOUT_MS })
    const { tools } = await client.listTools(undefined, { timeout: TIMEOUT_MS })
    return { ok: true, tools: tools.map(({ name }) => name) }
  } catch (error) {
    return { ok: false, error: `\`${node} ${script} mcp\` did not answer (${messageOf(error)}).` }
  } finally {
    await client.close()
  }
}
