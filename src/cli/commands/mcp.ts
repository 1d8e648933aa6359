import { serveStdio } from '../../mcp/stdio'
import type { Body } from '../command'

export const body: Body = async ({ context }) => {
  await serveStdio(context)
  return undefined
}
