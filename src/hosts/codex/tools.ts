import type { SessionEvent } from '../history/history'
import { closeCall, type LookBack, type OpenCalls, openCall } from '../history/look-back'
import { answerForm } from '../history/parts'
import type { Scene } from '../history/scene'
import { secondEdition } from '../history/scene'
import { textBlocks } from '../history/speech'
import { endTool, startTool, type ToolCall, type ToolResult } from '../history/tool-use'
import { isObject, type Json, object, objects, parseObject, string, stringsIn } from '../json'

const REMEMBERED_ENDS = 20
/** What the host writes above a command's output. */
const HEADER = /^(?:Chunk ID|Exit code|Wall time):.{0,400}?\nOutput:\n?/s

/** A command's end may be recorded twice, as an event and as a call's output. `ended` has the latest ids. */
export type Calling = Scene & { calls: OpenCalls; ended: string[] }

/** Returns the events of a call, or of its output, or undefined if the item is neither. */
export function toolItem(item: Json, scene: Calling, log: LookBack): SessionEvent[] | undefined {
  if (string(item.type).endsWith('_call_output')) return callOutput(item, scene, log)
  const call = callOf(item)
  if (call) openCall(scene.calls, call.id, log.here())
  return call && startTool(scene, call)
}

/** Returns what the event for a command's end tells. */
export function commandEnd(item: Json, scene: Calling): SessionEvent[] {
  const call = { id: string(item.call_id ?? item.id), name: 'shell', input: item }
  const output = string(item.aggregated_output) || [item.stdout, item.stderr].map(string).join('\n').trim()
  const exit = item.status === 'declined' ? undefined : item.exit_code
  return [
    ...startTool(scene, call),
    ...endOnce(scene, call, { output, exit: typeof exit === 'number' ? exit : undefined }),
  ]
}

/** Returns what a command that the person ran themselves named and showed. */
export function personsCommand(text: string, scene: Scene): SessionEvent[] {
  const [, command, output = ''] =
    /^\s*<user_shell_command>\s*<command>(.*?)<\/command>(.*)/s.exec(text) ?? []
  const call = { id: '', name: 'shell', input: { command } }
  return command ? [...secondEdition(startTool(scene, call)), ...endTool(scene, call, { output })] : []
}

function callOf({
  type,
  call_id,
  namespace,
  name,
  input,
  action,
  arguments: written,
}: Json): ToolCall | undefined {
  const id = string(call_id)
  if (type === 'local_shell_call') return { id, name: 'shell', input: object(action) }
  if (type !== 'function_call' && type !== 'custom_tool_call') return undefined
  const tool = [namespace, name].map(string).filter(Boolean).join('_')
  return { id, name: tool, input: parseObject(written ?? input) ?? { input } }
}

function callOutput(item: Json, scene: Calling, log: LookBack): SessionEvent[] {
  const callAt = (offset: number | undefined): ToolCall | undefined =>
    log.recordsAt(offset).map((record) => callOf(isObject(record.payload) ? record.payload : record))[0]
  let offset = closeCall(scene.calls, string(item.call_id))
  // A command that outlives its call is polled by the number of its process.
  const polled = callAt(offset)
  if (polled?.name === 'write_stdin') offset = closeCall(scene.calls, `process ${polled.input.session_id}`)
  const call = callAt(offset) ?? { id: '', name: '', input: {} }

  const text = textBlocks(isObject(item.output) ? [item.output] : item.output).join('\n')
  const json = parseObject(text)
  if (call.name === 'request_user_input') {
    const answers = object(json?.answers)
    const typed = (id: unknown): string[] =>
      stringsIn(answers[string(id)]).map((each) => each.replace(/^user_note: /, ''))
    return answerForm(
      scene,
      call.id,
      objects(call.input.questions).map(({ id, question }) => [question, typed(id)]),
    )
  }
  const header = HEADER.exec(text)?.[0] ?? ''
  const running = /running with session ID (\d+)/.exec(header)?.[1]
  if (running && offset !== undefined) openCall(scene.calls, `process ${running}`, offset)
  const exit = object(json?.metadata).exit_code ?? /(?:Exit code:|exited with code) (-?\d+)/.exec(header)?.[1]
  const output = string(json?.output) || text.slice(header.length)
  return endOnce(scene, call, { output, exit: exit === undefined ? undefined : Number(exit) })
}

function endOnce(scene: Calling, call: ToolCall, result: ToolResult): SessionEvent[] {
  if (call.id && scene.ended.includes(call.id)) return endTool(scene, call, { output: result.output })
  if (result.exit !== undefined) scene.ended = [...scene.ended.slice(1 - REMEMBERED_ENDS), call.id]
  return endTool(scene, call, result)
}
