import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  type Tool as ListedTool,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js'
import * as z from 'zod/mini'
import type { Context } from '../access/context'
import { toKnosError } from '../errors'
import { printable } from '../text/printable'
import { VERSION } from '../version'
import type { Tool } from './tool'

export type Call = {
  tool: string
  /** The `repo` argument, which every tool takes. */
  repo: string | undefined
  /** The tool's own arguments, not yet checked. */
  input: Record<string, unknown>
  meta: Record<string, unknown>
}

export type ServerOptions = {
  tools: readonly Tool[]
  instructions: string
  /** What the `repo` argument means on this server. */
  repoDescription: string
  /** Says who is calling, and in which repo. */
  contextFor: (call: Call, server: Server) => Context | Promise<Context>
}

/** Returns an MCP server for these tools. The caller connects it to a transport. */
export function createServer({ tools, instructions, repoDescription, contextFor }: ServerOptions): Server {
  const server = new Server({ name: 'knos', version: VERSION }, { capabilities: { tools: {} }, instructions })
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map((tool) => listing(tool, repoDescription)),
  }))
  server.setRequestHandler(CallToolRequestSchema, async ({ params }): Promise<CallToolResult> => {
    const tool = tools.find(({ name }) => name === params.name)
    if (!tool) throw new McpError(ErrorCode.InvalidParams, `There is no tool ${params.name}.`)
    try {
      // Some models fill every optional argument with null.
      const { repo, ...input } = Object.fromEntries(
        Object.entries(params.arguments ?? {}).filter(([, value]) => value !== null),
      )
      const context = await contextFor(
        { tool: params.name, repo: repo ? String(repo) : undefined, input, meta: params._meta ?? {} },
        server,
      )
      const { text, data, failed } = await tool.call(context, input)
      return result(text, data, failed)
    } catch (error) {
      const { code, message, hint } = toKnosError(error)
      return result(`${message} ${hint}`, { error: { code, message, hint } }, true)
    }
  })
  return server
}

function result(text: string, data: object, failed: boolean = false): CallToolResult {
  return {
    content: [{ type: 'text', text: printable(text) }],
    structuredContent: { ...data },
    ...(failed && { isError: true }),
  }
}

function listing({ name, description, effect, input }: Tool, repoDescription: string): ListedTool {
  const { properties, required } = z.toJSONSchema(input, { io: 'input' })
  const repo = { type: 'string', description: repoDescription }
  return {
    name,
    description,
    inputSchema: {
      type: 'object',
      properties: { ...(properties as Record<string, object>), repo },
      ...(required && { required }),
    },
    annotations:
      effect === 'reads'
        ? { readOnlyHint: true }
        : { readOnlyHint: false, destructiveHint: effect === 'destroys' },
  }
}
