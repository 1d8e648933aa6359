import type { SessionEvent } from '../history/history'
import type { LookBack } from '../history/look-back'
import { listTodos } from '../history/parts'
import type { Scene } from '../history/scene'
import type { ToolCall } from '../history/tool-use'
import { object, objects, string } from '../json'

const MOST_TASKS = 100

/** The to-do list that newer versions build one task at a time. `named` is the call that has a task's words. */
export type Tasks = { id: string; status: string; named: { call: string; offset: number } }[]

type Change = { call: ToolCall; offset: number; text: string }

/** Returns the whole list after a call that succeeded, if that call changed it. */
export function changeTasks(
  scene: Scene & { tasks: Tasks },
  { call, offset, text }: Change,
  log: LookBack,
): SessionEvent[] {
  const named = { call: call.id, offset }
  const created = call.name === 'TaskCreate' && /^Task #(\w+) created/.exec(text)?.[1]
  const updated = call.name === 'TaskUpdate' && scene.tasks.find(({ id }) => id === String(call.input.taskId))
  if (created) {
    const isFinished = scene.tasks.every(({ status }) => status === 'completed' || status === 'deleted')
    const kept = isFinished ? [] : scene.tasks.filter(({ id }) => id !== created).slice(1 - MOST_TASKS)
    scene.tasks = [...kept, { id: created, status: 'pending', named }]
  } else if (updated) {
    updated.status = /^\w{1,20}$/.exec(string(call.input.status))?.[0] ?? updated.status
    if (call.input.subject) updated.named = named
  } else return []
  return listTodos(
    scene,
    call.id,
    scene.tasks.map(({ status, named }) => ({ status, content: subjectOf(named, log) })),
  )
}

function subjectOf({ call, offset }: Tasks[number]['named'], log: LookBack): unknown {
  const blocks = log.recordsAt(offset).flatMap(({ message }) => objects(object(message).content))
  return object(blocks.find(({ id }) => id === call)?.input).subject
}
