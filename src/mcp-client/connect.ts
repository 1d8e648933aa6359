import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import { messageOf } from '../errors'
import { VERSION } from '../version'

export type ToolResult = { isError: boolean; text: string; structured: Record<string, unknown> | undefined }

/** One connection to an MCP server. */
export type McpConnection = {
  call(tool: string, args: Record<string, unknown>): Promise<ToolResult>
  close(): Promise<void>
}

export type StdioServer = { command: string; args: string[]; cwd: string; env: Record<string, string> }

/** Starts a server, and returns a connection to it as the agent called `name`. */
export function connectStdio(server: StdioServer, name: string): Promise<McpConnection> {
  return connect(new StdioClientTransport({ ...server, stderr: 'ignore' }), name)
}

/** Returns a connection over Streamable HTTP. A refusal is thrown with the HTTP status as its `code`. */
export function connectHttp(url: string, token: string, fetch: FetchLike): Promise<McpConnection> {
  const requestInit = { headers: { authorization: `Bearer ${token}` } }
  return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit, fetch }), 'knos')
}

/** Returns the JSON that an HTTP refusal came with, if any. The SDK keeps it only inside its error's message. */
export function refusalBody(error: unknown): unknown {
  try {
    return JSON.parse(messageOf(error).replace(/^[^{]*/, ''))
  } catch {
    return undefined
  }
}

async function connect(transport: Transport, name: string): Promise<McpConnection> {
  const client = new Client({ name, version: VERSION })
  await client.connect(transport)
  return {
    async call(tool, args): Promise<ToolResult> {
      const {
        isError = false,
        content,
        structuredContent,
      } = (await client.callTool({ name: tool, arguments: args })) as CallToolResult
      const text = content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n')
      return { isError, text, structured: structuredContent }
    },
    close: () => client.close(),
  }
}
