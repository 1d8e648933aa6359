import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import type { Context } from '../../src/access/context'
import { unlockWallet } from '../../src/chain/wallet/wallet'
import type { Machine } from '../../src/machine'
import { createServer } from '../../src/mcp/server'
import { TOOLS } from '../../src/mcp/tools'
import { signIn } from '../../src/remote/authenticators/siwe/sign-in'
import type { Serving } from '../../src/server/serve'
import { BIN, type Place } from './cli'

export function agentOn(client: Client) {
  const call = async (name: string, input: object = {}, meta?: Record<string, unknown>) => {
    const result = await client.callTool({ name, arguments: { ...input }, _meta: meta })
    const [{ text }] = result.content as [{ text: string }]
    return {
      text,
      data: JSON.parse(JSON.stringify(result.structuredContent)),
      failed: result.isError === true,
    }
  }
  return { client, call, close: () => client.close() }
}

/** A real MCP client on its own `knos mcp` process. Close it when done. */
export async function startAgent(
  { cwd, env, bin = BIN }: Place & { bin?: string },
  name = 'test-agent',
  client = new Client({ name, version: '1' }),
) {
  const transport = new StdioClientTransport({ command: process.execPath, args: [bin, 'mcp'], cwd, env })
  await client.connect(transport)
  return { ...agentOn(client), pid: transport.pid as number }
}

/** A real MCP client on a server in this process, for tests that need very many calls. */
export async function connectAgent(context: Context) {
  const [near, far] = InMemoryTransport.createLinkedPair()
  await createServer({
    tools: TOOLS,
    instructions: '',
    repoDescription: '',
    contextFor: ({ repo = context.cwd }) => ({ ...context, cwd: repo }),
  }).connect(far)
  const client = new Client({ name: 'test-agent', version: '1' })
  await client.connect(near)
  return agentOn(client)
}

/** A real MCP client that has signed in to a running `serve` with this machine's wallet. Close it when done. */
export async function signInTeammate(machine: Machine, { url, owner }: Serving) {
  const token = await signIn(unlockWallet(machine), { url, owner, now: machine.now() })
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  const client = new Client({ name: 'test-teammate', version: '1' })
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }))
  const { call, ...rest } = agentOn(client)
  // A receipt differs each time, by its audit entry.
  const unsigned: typeof call = async (...args) => {
    const { data, ...result } = await call(...args)
    return { ...result, data: { ...data, receipt: undefined } }
  }
  return { ...rest, call: unsigned }
}

export type Agent = ReturnType<typeof agentOn>
