import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { messageOf } from '../../errors'
import type { Machine } from '../../machine'
import { VERSION } from '../../version'
import type { ConfiguredServer } from '../config/configured'
import { complaintIn, PROBE_TIMEOUT_MS } from './complaint'

export type Handshake = { ok: true; tools: string[] } | { ok: false; error: string }

/** Starts a server as a host would, from the home folder, and returns the tools that it lists. */
export async function handshake(
  machine: Machine,
  { command, args, env }: ConfiguredServer,
): Promise<Handshake> {
  const {
    home,
    env: { PATH },
  } = machine
  const client = new Client({ name: 'knos-connect', version: VERSION })
  const transport = new StdioClientTransport({
    command,
    args,
    cwd: home,
    env: { HOME: home, ...(PATH !== undefined && { PATH }), ...env },
    stderr: 'pipe',
  })
  let stderr = ''
  transport.stderr?.on('data', (text: Buffer) => {
    stderr += text
  })
  try {
    await client.connect(transport, { timeout: PROBE_TIMEOUT_MS })
    const { tools } = await client.listTools(undefined, { timeout: PROBE_TIMEOUT_MS })
    return { ok: true, tools: tools.map(({ name }) => name) }
  } catch (error) {
    const reason = complaintIn(stderr) || messageOf(error)
    return { ok: false, error: `\`${[command, ...args].join(' ')}\` did not answer (${reason}).` }
  } finally {
    await client.close()
  }
}
