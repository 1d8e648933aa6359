import type { SessionEvent } from '../history/history'
import { closeCall, type LookBack, type OpenCalls, openCall } from '../history/look-back'
import { answerForm, typeAside } from '../history/parts'
import type { Scene } from '../history/scene'
import { endTool, startTool, type ToolCall } from '../history/tool-use'
import { type Json, object, objects, parseObject, string, stringsIn } from '../json'

export type GeminiScene = Scene & { calls: OpenCalls }

const WRAPPER = /^<untrusted_context>\n|\n<\/untrusted_context>$/g
/** What the host writes around a command's output. Newer versions leave out an exit code of 0. */
const REPORT = /^(?:Command: .*?\nDirectory: .*?\n)?Output: (?:\(empty\))?/s
const REPORT_END = /^(?:Error: \(none\)|Exit Code|Signal|Background PIDs|Process Group PGID)\b.*\n?/gm

/** Returns the events of a message's tool calls. A result is kept with its call, or in a later message, or both. */
export function toolCalls(calls: unknown, scene: GeminiScene, log?: LookBack): SessionEvent[] {
  return objects(calls).flatMap((made) => {
    const call = callOf(made)
    closeCall(scene.calls, call.id)
    if (log) openCall(scene.calls, call.id, log.here())
    const results = responsesIn(made.result).flatMap(({ response }) => result(scene, call, response))
    return [...startTool(scene, call, (made.status ?? 'success') !== 'success'), ...results]
  })
}

/** Returns the events of the tool results among a message's parts. */
export function toolResults(parts: unknown, scene: GeminiScene, log?: LookBack): SessionEvent[] {
  return responsesIn(parts).flatMap(({ id, name, response }) => {
    const [record] = log?.recordsAt(closeCall(scene.calls, string(id))) ?? []
    const made = objects(record?.toolCalls).find((call) => id && call.id === id)
    return made?.result ? [] : result(scene, callOf(made ?? { id, name }), response)
  })
}

function callOf({ id, name, args }: Json): ToolCall {
  return { id: string(id), name: string(name), input: object(args) }
}

function responsesIn(parts: unknown): Json[] {
  return objects(objects(parts).map(({ functionResponse }) => functionResponse))
}

function result(scene: Scene, call: ToolCall, response: unknown): SessionEvent[] {
  const text = stringsIn(response).join('\n').replace(WRAPPER, '')
  if (call.name === 'exit_plan_mode')
    return typeAside(
      scene,
      call.id,
      /^Plan rejected\. User feedback: (.+)\n\nThe plan is stored/s.exec(text)?.[1] ?? '',
    )
  if (call.name === 'ask_user') {
    const answers = object(parseObject(text)?.answers)
    return answerForm(
      scene,
      call.id,
      objects(call.input.questions).map(({ question }, at) => [question, answers[at]]),
    )
  }
  if (call.name !== 'run_shell_command' || !REPORT.test(text)) return endTool(scene, call, { output: text })
  const exit = Number(text.match(/(?<=^Exit Code: )\d+/gm)?.at(-1) ?? /^Signal: \w/m.test(text))
  return endTool(scene, call, { output: text.replace(REPORT, '').replace(REPORT_END, ''), exit })
}
