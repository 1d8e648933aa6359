import type { Teammate } from '../access/caller'
import type { Tool, ToolResult } from '../mcp/tool'
import type { Receipt } from '../remote/receipt'
import { digestOf, signReceipt } from '../remote/receipt'
import type { Signer } from '../sharing/own-wallet'
import { SECOND } from '../text/time'
import { outwardError } from './outward-error'

/** Returns the tool with the owner's signed receipt on every reply, and no error that says more than a teammate may know. */
export function withReceipt(tool: Tool, signer: Signer): Tool {
  return {
    ...tool,
    async call(context, input): Promise<ToolResult> {
      const teammate = context.caller as Teammate
      const entries: Receipt['entries'] = []
      let blockNumber = 0
      const onJournalled: Teammate['onJournalled'] = (entry) => {
        entries.push(entry.hash)
        blockNumber = Math.max(blockNumber, entry.blockNumber ?? 0)
      }
      try {
        const result = await tool.call({ ...context, caller: { ...teammate, onJournalled } }, input)
        const receipt = await signReceipt(signer, {
          reader: teammate.address,
          entries,
          blockNumber,
          request: digestOf({ tool: tool.name, input }),
          reply: digestOf(result.data),
          at: Math.floor(context.machine.now() / SECOND),
        })
        return { ...result, data: { ...result.data, receipt } }
      } catch (error) {
        throw outwardError(context, error)
      }
    },
  }
}
