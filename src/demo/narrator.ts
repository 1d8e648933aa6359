import type { McpConnection } from '../mcp-client/connect'
import type { Reply } from '../reply'
import type { ScratchHome } from './scratch-home'
import { demoFailed } from './scratch-home'

/** One thing that was done, and what knos said. A title starts a new part. */
export type DemoStep = { title?: string; actor: string; did: string; output: string }

/** Calls an agent's tool, and throws unless the reply has this status, or like `remember`'s has none. */
export type ToolCall = (tool: string, input: Record<string, unknown>, expected?: string) => Promise<Reply>

/** Does things, and shows each as a step. */
export type Narrator = {
  part(title: string): void
  say(actor: string, did: string, output: string): void
  /** Returns what the command printed. */
  command(home: ScratchHome, ...args: string[]): Promise<string>
  toolsOf(actor: string, agent: McpConnection): ToolCall
}

/** An invite's code fills a screen. */
const CODE = /(?<=knos join \w{24})\w{40,}/g

export function narrator(show: (step: DemoStep) => void): Narrator {
  let title: string | undefined
  const say: Narrator['say'] = (actor, did, output) => {
    show({ title, actor, did: did.replace(CODE, '…'), output: output.replace(CODE, '…') })
    title = undefined
  }
  return {
    part(next): void {
      title = next
    },
    say,
    async command(home, ...args): Promise<string> {
      const output = await home.knos(...args)
      say(home.name, `knos ${args.join(' ')}`, output)
      return output
    },
    toolsOf: (actor, agent) => async (tool, input, expected) => {
      const { text, structured } = await agent.call(tool, input)
      say(actor, `${tool} ${JSON.stringify(input)}`, text)
      if (structured?.status !== expected)
        throw demoFailed(`${actor}'s ${tool} should have been ${expected}, and was not.`)
      return structured as Reply
    },
  }
}
