import type { Teammate } from '../access/caller'
import type { Context } from '../access/context'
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
      try {
        let text = ''
        const data = await receipted(signer, context, { tool: tool.name, input }, async (asking) => {
          const result = await tool.call(asking, input)
          text = result.text
          return result.data
        })
        return { text, data }
      } catch (error) {
        throw outwardError(context, error)
      }
    },
  }
}

/** Returns what `answer` gives a teammate, with the signed word that it was the reply to `request`, and was audited. */
export async function receipted(
  signer: Signer,
  context: Context,
  request: object,
  answer: (context: Context) => Promise<object>,
): Promise<object> {
  const teammate = context.caller as Teammate
  const entries: Receipt['entries'] = []
  let blockNumber = 0
  const onJournalled: Teammate['onJournalled'] = (entry) => {
    entries.push(entry.hash)
    blockNumber = Math.max(blockNumber, entry.blockNumber ?? 0)
  }
  const reply = await answer({ ...context, caller: { ...teammate, onJournalled } })
  const receipt = await signReceipt(signer, {
    reader: teammate.address,
    entries,
    blockNumber,
    request: digestOf(request),
    reply: digestOf(reply),
    at: Math.floor(context.machine.now() / SECOND),
  })
  return { ...reply, receipt }
}
