import type { SessionPart } from '../../store/memory/passage'
import { type Json, objects, string } from '../json'
import { errorLines } from './error-lines'
import type { SessionEvent, Turn } from './history'
import { digest, moment, type Scene, say, secondEdition } from './scene'

const COMMAND_CHARACTERS = 300
const DONE = /^(?:TODO_STATUS_)?(?:completed|done)$/i
const DROPPED = /^(?:TODO_STATUS_)?(?:cancell?ed|deleted)$/i

/** Returns a plan that was shown to the person. `key` names the record or call that holds it. */
export function showPlan(scene: Scene, key: string, plan: unknown): SessionEvent[] {
  return part(scene, 'plan', key, string(plan))
}

/** Returns a to-do list as a Markdown checklist. A subagent's is its own business. */
export function listTodos(scene: Scene, key: string, todos: unknown): SessionEvent[] {
  const line = ({ content, step, description, status }: Json): string[] => {
    const task = oneLine(string(content ?? step ?? description))
    return task && !DROPPED.test(string(status))
      ? [`- [${DONE.test(string(status)) ? 'x' : ' '}] ${task}`]
      : []
  }
  return scene.subagent ? [] : part(scene, 'todos', key, objects(todos).flatMap(line).join('\n'))
}

/** Returns how a command ended. One that fails without a word, as `grep` does, has nothing to tell. */
export function endCommand(
  scene: Scene,
  key: string,
  { script, output, failed }: { script: string; output: string; failed: boolean },
): SessionEvent[] {
  const command = oneLine(script.slice(0, COMMAND_CHARACTERS)).toWellFormed()
  if (!command) return []
  if (!failed) return secondEdition([{ type: 'success', ...moment(scene), command }])
  const lines = errorLines(output)
  return lines ? part(scene, 'error', key, `$ ${command}\n${lines}`) : []
}

function part(scene: Scene, part: SessionPart, key: string, text: string): SessionEvent[] {
  const speaker: Turn['speaker'] = part === 'error' ? 'tool' : 'assistant'
  const turns = say(scene, speaker, digest(part, key, text.trim()), text)
  return secondEdition(turns.map((turn) => ({ ...turn, part })))
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}
