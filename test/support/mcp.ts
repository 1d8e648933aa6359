import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import type { Context } from '../../src/access/context'
import { createServer } from '../../src/mcp/server'
import { TOOLS } from '../../src/mcp/tools'
import { BIN, type Place } from './cli'

function agentOn(client: Client) {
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

export type Agent = ReturnType<typeof agentOn>
