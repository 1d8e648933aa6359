import type { SessionEvent } from '../history/history'
import type { LookBack, OpenCalls } from '../history/look-back'
import { closeCall, openCall } from '../history/look-back'
import { endCommand, listTodos, showPlan } from '../history/parts'
import type { Scene } from '../history/scene'
import { callTool, scriptOf } from '../history/scene'
import { textBlocks } from '../history/speech'
import type { Json } from '../json'
import { object, objects, string } from '../json'

export type ClaudeScene = Scene & { calls: OpenCalls }

/** How the host reports a command that was never run. */
const NOT_RUN =
  /^(?:The user doesn't want|<tool_use_error>|Permission (?:to use|for this)|\[Request interrupted|PreToolUse:|Claude requested permissions|This command requires approval)/

/** Returns what the tool calls of an assistant's record touch and show. */
export function toolCalls(record: Json, scene: ClaudeScene, log: LookBack): SessionEvent[] {
  return blocksOf(record, 'tool_use').flatMap((call) => {
    const [id, name, input] = [string(call.id), string(call.name), object(call.input)]
    openCall(scene.calls, id, log)
    if (name === 'TodoWrite') return listTodos(scene, id, input.todos)
    return [
      ...callTool(scene, name, input),
      ...(name === 'ExitPlanMode' ? showPlan(scene, id, input.plan) : []),
    ]
  })
}

/** Returns what the tool results in a user's record tell. */
export function toolResults(record: Json, scene: ClaudeScene, log: LookBack): SessionEvent[] {
  const details = object(record.toolUseResult)
  return blocksOf(record, 'tool_result').flatMap((result) => {
    const id = string(result.tool_use_id)
    const calls = closeCall(scene.calls, id, log).flatMap((made) => blocksOf(made, 'tool_use'))
    const { name, input } = calls.find((call) => string(call.id) === id) ?? {}
    const output = textBlocks(result.content)
      .join('\n')
      .replace(/^Exit code \d+\n?/, '')
    const failed = result.is_error === true
    if (name === 'ExitPlanMode') return object(input).plan ? [] : showPlan(scene, id, details.plan)
    const hasEnded = !details.backgroundTaskId && !details.interrupted && !(failed && NOT_RUN.test(output))
    return hasEnded ? endCommand(scene, id, { script: scriptOf(object(input)), output, failed }) : []
  })
}

function blocksOf(record: Json, kind: string): Json[] {
  return objects(object(record.message).content).filter(({ type }) => type === kind)
}
