import { basename, dirname, join } from 'node:path'
import { sha256 } from '../../text/sha256'
import { readSmallJson, readSmallText } from '../disk'
import type { SessionEvent, Step, Surroundings, Transcript } from '../history/history'
import { jsonDocument } from '../history/json-lines'
import { logTranscript } from '../history/log'
import type { LookBack } from '../history/look-back'
import { advance, digest, openScene, reading, say, step, touch } from '../history/scene'
import { textBlocks, withoutSpans } from '../history/speech'
import { wasShown } from '../history/tool-use'
import { type Json, object, objects, string } from '../json'
import { resolvePath } from '../paths'
import type { GeminiScene } from './tools'
import { toolCalls, toolResults } from './tools'

const REFERENCED_FILES = '--- Content from referenced files ---'
const ownWords = withoutSpans(['session_context', 'hook_context', 'state_snapshot'])

/** Returns the one transcript in a file. */
export function transcripts(file: string, surroundings: Surroundings): Transcript[] {
  const nested = basename(dirname(file)) !== 'chats'
  const project = dirname(dirname(nested ? dirname(file) : file))
  const open = (): GeminiScene => ({
    ...openScene(file, surroundings.machine.home, {
      session: nested ? basename(dirname(file)) : '',
      subagent: nested,
      directory: resolvePath(launchDirectory(project, surroundings)),
    }),
    calls: [],
  })
  const interpret = (record: Json, scene: GeminiScene, log?: LookBack): SessionEvent[] => {
    scene.session ||= string(record.sessionId) || basename(file)
    scene.directory ||= unhash(string(record.projectHash), surroundings)
    scene.subagent ||= record.kind === 'subagent'
    advance(scene, record.startTime)
    if (record.id) return message(record, scene, log)
    // A list of messages may restate the whole session so far.
    const since = scene.at
    return objects(record.messages ?? object(record.$set).messages)
      .filter(({ timestamp }) => !record.$set || !(Date.parse(string(timestamp)) < since))
      .flatMap((each) => message(each, scene))
  }
  if (file.endsWith('.jsonl')) return [logTranscript(file, open, interpret)]
  // The older format is one document, written afresh on each turn.
  const read = (): Step[] => {
    const scene = open()
    const document = jsonDocument(file)
    const events = document ? interpret(document, scene) : []
    return [{ ...step({ scene }, events, document ? 0 : 1), cursor: '' }]
  }
  return [{ read }]
}

/** No record holds the directory; the project's folder is named for it, or for its hash. */
function launchDirectory(project: string, surroundings: Surroundings): string {
  const listed = (): string | undefined => {
    const projects = object(readSmallJson(join(project, '..', '..', 'projects.json')).projects)
    return Object.keys(projects).find((directory) => projects[directory] === basename(project))
  }
  return (
    readSmallText(join(project, '.project_root')).trim() ||
    listed() ||
    unhash(basename(project), surroundings)
  )
}

function unhash(hash: string, { likelyDirectories }: Surroundings): string {
  const matches = (directory: string): boolean => sha256(directory) === hash
  return (hash && likelyDirectories.find(matches)) || ''
}

function message(
  { id, type, timestamp, content, toolCalls: calls }: Json,
  scene: GeminiScene,
  log?: LookBack,
): SessionEvent[] {
  if (type !== 'user' && type !== 'gemini') return []
  advance(scene, timestamp)
  const whole = textBlocks(content).join(type === 'user' ? '\n' : '')
  if (type === 'gemini')
    return [...say(scene, 'assistant', digest(string(id), whole), whole), ...toolCalls(calls, scene, log)]
  const [typed = '', attached = ''] = whole.split(REFERENCED_FILES)
  const text = ownWords([typed])
  return [
    ...say(scene, 'person', digest(string(id), text), text),
    ...touch(scene, reading(attached.match(/(?<=^Content from @).+(?=:$)/gm) ?? [])),
    ...wasShown(scene, attached),
    ...toolResults(content, scene, log),
  ]
}
