import type { SessionPart } from '../../store/memory/passage'
import { type Json, objects, string, stringsIn } from '../json'
import { errorLines } from './error-lines'
import type { SessionEvent, Turn } from './history'
import { digest, moment, type Scene, say, secondEdition } from './scene'

const COMMAND_CHARACTERS = 300
/** Agents shorten a run's output with a filter, whose exit code then hides the run's own. */
const FILTERED_RUN = /^(?!(?:cd \S+ && )?(?:cat|git|gh|grep|rg|sed|tail|head) ).*\| ?(?:tail|head|tee|grep)\b/
const FAILED_TESTS =
  /\b[1-9]\d* (?:failing|failed)\b|^(?:--- )?FAIL\b|^# fail [1-9]|\berror(?: TS\d+|\[E\d+\]):/m
const DONE = /^(?:TODO_STATUS_)?(?:completed|done)$/i
const DROPPED = /^(?:TODO_STATUS_)?(?:cancell?ed|deleted)$/i

/** Returns words that the person typed somewhere other than the prompt. */
export function typeAside(scene: Scene, key: string, text: string): SessionEvent[] {
  return secondEdition(say(scene, 'person', digest('aside', key, text.trim()), text))
}

/** Returns each question that the assistant asked in a form, followed by the person's answer. */
export function answerForm(
  scene: Scene,
  key: string,
  pairs: readonly [question: unknown, answer: unknown][],
): SessionEvent[] {
  return pairs.flatMap(([question, answer], at) => {
    const answered = typeAside(scene, `${key} ${at}`, stringsIn(answer).join(', '))
    const asked = secondEdition(say(scene, 'assistant', digest('question', key, at), string(question)))
    return answered.length > 0 ? [...asked, ...answered] : []
  })
}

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
  if (!failed && !(FILTERED_RUN.test(command) && FAILED_TESTS.test(output)))
    return secondEdition([{ type: 'success', ...moment(scene), command }])
  const lines = errorLines(output)
  return lines ? part(scene, 'error', key, `$ ${command}\n${lines}`) : []
}

function part(scene: Scene, part: SessionPart, key: string, text: string): SessionEvent[] {
  if (!text) return []
  const speaker: Turn['speaker'] = part === 'error' ? 'tool' : 'assistant'
  const turns = say(scene, speaker, digest(part, key, text.trim()), text)
  return secondEdition(turns.map((turn) => ({ ...turn, part })))
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim()
}
