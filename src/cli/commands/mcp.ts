import { serveStdio } from '../../mcp/stdio'
import type { Body } from '../command'

export const body: Body = async ({ context }) => {
  if (process.stdin.isTTY)
    context.onNotice('Waiting for an MCP host on stdin; Ctrl-C stops it. `knos connect` sets your hosts up.')
  await serveStdio(context)
  return undefined
}
