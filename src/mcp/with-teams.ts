import { admit, LOCAL_CALLERS } from '../access/admit'
import type { Context } from '../access/context'
import { sendChanges } from '../actions/teams/send-changes'
import { toKnosError } from '../errors'
import { mayHaveTeams } from '../sharing/teams/team-records'
import type { InTouch } from '../team/keep-in-touch'
import type { Tool, ToolResult } from './tool'

/**
 * Returns the tools of a server that keeps this machine's teams up to date: it sends its agent's facts within
 * seconds, and keeps what hooks read fresh. With no team it loads nothing.
 */
export function inTouchWithTeams(base: Context, tools: readonly Tool[]): Tool[] {
  admit(base, LOCAL_CALLERS, 'serve an agent')
  let loop: Promise<InTouch> | undefined
  const touch = (cwd: string, hasWritten: boolean): void => {
    if (!mayHaveTeams(base.machine)) return
    loop ??= import('../team/keep-in-touch').then(({ keepInTouch }) => keepInTouch(base))
    loop.then((inTouch) => inTouch.touch(cwd, hasWritten)).catch(() => {})
  }
  // After the host's first messages, which loading the chain's code would hold up.
  setTimeout(() => touch(base.cwd, false), START_AFTER_MS).unref()

  return tools.map((tool) => ({
    ...tool,
    async call(context, input): Promise<ToolResult> {
      const result = await tool.call(context, input)
      const warning =
        tool.effect === 'destroys' && (await sendChanges(context).then(() => undefined, toKnosError))
      touch(context.cwd, tool.effect !== 'reads')
      if (!warning) return result
      const note = `${warning.message} Tell the person: ${warning.hint}`
      return { ...result, text: `${result.text}\n\n${note}`, data: { ...result.data, note } }
    },
  }))
}

const START_AFTER_MS = 300
