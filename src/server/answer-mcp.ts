import type { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js'
import type { Context } from 'hono'
import { readMessage } from '../mcp/read-message'
import { refuse } from './guards'
import { jsonBody } from './json-body'

/** Answers one MCP request over Streamable HTTP. There are no sessions: each request gets its own server. */
export async function answerMcp(http: Context, server: Server): Promise<Response> {
  if (http.req.method !== 'POST') {
    http.header('allow', 'POST')
    return refuse(http, 405, 'post_only', 'This server opens no streams.')
  }
  const body = await jsonBody(http)
  // A batch would make many reads count as one request.
  if (body === undefined || Array.isArray(body))
    return refuse(http, 400, 'bad_request', 'Send one JSON-RPC message.')
  const { message = body, refusal } = readMessage(body)
  if (refusal) return http.json(refusal, 400)
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true })
  await server.connect(transport)
  return transport.handleRequest(http.req.raw, { parsedBody: message }).finally(() => server.close())
}
