import { basename, join } from 'node:path'
import { filesIn, readSmallJson } from '../disk'
import type { SessionEvent, Step, Surroundings, Transcript } from '../history/history'
import { readMessages } from '../history/message-list'
import { openForeign } from '../history/open-database'
import { answerForm, typeAside } from '../history/parts'
import {
  advance,
  callTool,
  digest,
  moment,
  openScene,
  reading,
  type Scene,
  say,
  touch,
} from '../history/scene'
import { textBlocks } from '../history/speech'
import { endTool, startTool, wasShown } from '../history/tool-use'
import { type Json, list, object, objects, parseObject, string } from '../json'
import { resolvePath } from '../paths'
import { openCodeMessage, openCodeMessageIds, openCodeSessions, openCodeStamp } from './database'

const REFUSAL = /^(?:Error: )?The user rejected permission .{0,80}? feedback: (.+)/s

/** Returns the sessions in a database, or the one in an older version's file. */
export function transcripts(file: string, { machine: { home } }: Surroundings): Iterable<Transcript> {
  return file.endsWith('.json') ? [looseSession(file, home)] : databaseSessions(file, home)
}

function* databaseSessions(file: string, home: string): Generator<Transcript> {
  const database = openForeign(file)
  try {
    const roots = new Map<string | null, string>()
    for (const session of openCodeSessions(database)) {
      const root = roots.get(session.parent) ?? session.parent ?? session.id
      roots.set(session.id, root)
      const interpret = (id: string, scene: Scene, isLast: boolean): SessionEvent[] | undefined => {
        const row = openCodeMessage(database, session, id)
        const data = parseObject(row.data)
        const parts = session.layout === 1 ? objects(row.parts.map(parseObject)) : inlineParts(data)
        const events =
          data && message({ role: row.type, created: row.time_created, ...data }, parts, scene, isLast)
        // A project's id is the hash of its first commit.
        const hash = session.project
        return events?.some(({ type }) => type === 'turn') && /^[\da-f]{40}$/.test(hash)
          ? [...events, { type: 'landmark', ...moment(scene), hash }]
          : events
      }
      const known = {
        session: root,
        subagent: root !== session.id,
        directory: resolvePath(session.directory),
      }
      yield {
        part: { id: session.id, stamp: () => openCodeStamp(database, session) },
        read: (cursor) =>
          readMessages(
            { scene: openScene(file, home, known), ids: openCodeMessageIds(database, session), interpret },
            cursor,
          ),
      }
    }
  } finally {
    database.close()
  }
}

/** Before 1.2, each session, message and part was a file of its own. */
function looseSession(file: string, home: string): Transcript {
  const storage = join(file, '..', '..', '..')
  const jsonFiles = (...folder: string[]): string[] => filesIn(join(storage, ...folder), /\.json$/)
  const interpret = (path: string, scene: Scene, isLast: boolean): SessionEvent[] =>
    message(readSmallJson(path), jsonFiles('part', basename(path, '.json')).map(readSmallJson), scene, isLast)
  return {
    read(cursor): Iterable<Step> {
      const id = basename(file, '.json')
      const { parentID, directory } = readSmallJson(file)
      const scene = openScene(file, home, {
        session: string(parentID) || id,
        subagent: Boolean(parentID),
        directory: resolvePath(string(directory)),
      })
      return readMessages({ scene, ids: jsonFiles('message', id), interpret }, cursor)
    },
  }
}

/** Since 2.0 a message holds its own parts. */
function inlineParts({ text, content, files }: Json = {}): Json[] {
  return [
    { type: 'text', text },
    ...objects(content),
    ...objects(files).map((file) => ({ ...file, type: 'file' })),
  ]
}

function message(data: Json, parts: readonly Json[], scene: Scene, isLast: boolean): SessionEvent[] {
  if (data.role !== 'user' && data.role !== 'assistant') return []
  const speaker = data.role === 'user' ? 'person' : 'assistant'
  const { created = data.created, completed } = object(data.time)
  advance(scene, created)
  const isSpeech = ({ type, synthetic, ignored, time }: Json): boolean => {
    const isStreaming = isLast && !completed && object(time).start && !object(time).end
    return type === 'text' && !synthetic && !ignored && !isStreaming && data.summary !== true
  }
  const texts = parts.filter(isSpeech).map(({ text }) => string(text))
  return [
    // A fork gives its copies new ids, and keeps their times.
    ...(speaker === 'person' ? [texts.join('\n\n')] : texts).flatMap((text) =>
      say(scene, speaker, digest(scene.at, speaker, text), text),
    ),
    ...parts.flatMap((part) => partEvents(part, scene)),
  ]
}

function partEvents(part: Json, scene: Scene): SessionEvent[] {
  // An attached file's content.
  if (part.type === 'text' && part.synthetic) return wasShown(scene, string(part.text))
  if (part.type === 'patch') return callTool(scene, 'patch', { paths: part.files })
  if (part.type === 'file')
    return touch(scene, reading([/^file:[^?]+/.exec(string(part.url ?? part.uri))?.[0]]))
  return part.type === 'tool' ? toolPart(part, scene) : []
}

function toolPart(part: Json, scene: Scene): SessionEvent[] {
  const { input, status, output, content, error, metadata, structured } = object(part.state)
  const call = {
    id: string(part.callID ?? part.id),
    name: string(part.tool ?? part.name),
    input: object(input),
  }
  const { exit, answers } = { ...object(structured), ...object(metadata) }
  const complaint = string(object(error).message ?? error)
  const result = {
    output: [...textBlocks(output ?? content), complaint].filter(Boolean).join('\n'),
    exit: typeof exit === 'number' ? exit : undefined,
  }
  const questions = call.name === 'question' ? objects(call.input.questions) : []
  return [
    ...startTool(scene, call, status === 'error'),
    ...endTool(scene, call, result),
    ...typeAside(scene, call.id, REFUSAL.exec(complaint)?.[1] ?? ''),
    ...answerForm(
      scene,
      call.id,
      questions.map(({ question }, at) => [question, list(answers)[at]]),
    ),
  ]
}
