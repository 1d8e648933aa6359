import type { SessionEvent } from '../history/history'
import { closeCall, type LookBack, type OpenCalls, openCall } from '../history/look-back'
import { answerForm, showPlan, typeAside } from '../history/parts'
import type { Scene } from '../history/scene'
import { textBlocks } from '../history/speech'
import { endTool, startTool, type ToolCall } from '../history/tool-use'
import { type Json, object, objects, string } from '../json'
import { changeTasks, type Tasks } from './tasks'

export type ClaudeScene = Scene & { calls: OpenCalls; tasks: Tasks }

/** How the host reports a command that was never run. */
const NOT_RUN =
  /^(?:The user doesn't want|<tool_use_error>|Permission (?:to use|for this)|\[Request interrupted|PreToolUse:|Claude requested permissions|This command requires approval)/
const REFUSAL =
  /^The user doesn't want to .{0,300}?(?:the user said|reason for the rejection):(.+?)(?:\n\nNote: The user's next|<system-reminder>|$)/s

/** Returns what the tool calls of an assistant's record touch and show. */
export function toolCalls(record: Json, scene: ClaudeScene, log: LookBack): SessionEvent[] {
  return callsIn(record).flatMap((call) => {
    openCall(scene.calls, call.id, log.here())
    return startTool(scene, call)
  })
}

/** Returns what the tool results in a user's record tell. */
export function toolResults(record: Json, scene: ClaudeScene, log: LookBack): SessionEvent[] {
  const details = object(record.toolUseResult)
  return blocksOf(record, 'tool_result').flatMap((result) => {
    const id = string(result.tool_use_id)
    const offset = closeCall(scene.calls, id)
    const [made = {}] = log.recordsAt(offset)
    const call = callsIn(made).find((each) => each.id === id) ?? { id, name: '', input: {} }
    const text = textBlocks(result.content).join('\n')
    const failed = result.is_error === true
    const hasEnded = !details.backgroundTaskId && !details.interrupted && !(failed && NOT_RUN.test(text))
    // The result's own record has the folder that the command ended in.
    const input = { cwd: made.cwd, ...call.input }
    const output = text.replace(/^Exit code \d+\n?/, '')
    return [
      ...endTool(scene, { ...call, input }, { output, exit: hasEnded ? Number(failed) : undefined }),
      ...(failed ? refusal(scene, call, text) : accepted(scene, call, details)),
      ...(failed || offset === undefined ? [] : changeTasks(scene, { call, offset, text }, log)),
    ]
  })
}

function callsIn(record: Json): ToolCall[] {
  return blocksOf(record, 'tool_use').map(({ id, name, input }) => ({
    id: string(id),
    name: string(name),
    input: object(input),
  }))
}

/** A server words its own errors, and could put anything in the person's mouth. */
function refusal(scene: Scene, { id, name }: ToolCall, text: string): SessionEvent[] {
  return name.startsWith('mcp__') ? [] : typeAside(scene, id, REFUSAL.exec(text)?.[1] ?? '')
}

function accepted(scene: Scene, { id, name }: ToolCall, details: Json): SessionEvent[] {
  if (name === 'AskUserQuestion') return answerForm(scene, id, Object.entries(object(details.answers)))
  // The plan may have come from a file, or been edited by the person. If it is the call's own, it has the same key.
  return name === 'ExitPlanMode' ? showPlan(scene, id, details.plan) : []
}

function blocksOf(record: Json, kind: string): Json[] {
  return objects(object(record.message).content).filter(({ type }) => type === kind)
}
