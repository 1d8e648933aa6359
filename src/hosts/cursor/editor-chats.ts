import type { Database } from '../../store/database'
import type { SessionEvent, Step, Transcript } from '../history/history'
import { type MessageList, readMessages } from '../history/message-list'
import { openForeign } from '../history/open-database'
import { advance, callTool, openScene, reading, touch } from '../history/scene'
import { type Json, list, object, objects, parseObject, string } from '../json'
import { resolvePath } from '../paths'
import { type Chat, sayInChat } from './chat'
import { cursorChatStamp, cursorChats, cursorRecord } from './database'
import { chatDirectories } from './workspaces'

const PERSON = 1

/** Yields each chat in the editor's database. */
export function* editorChats(file: string, home: string): Generator<Transcript> {
  const database = openForeign(file)
  try {
    const directoryOf = chatDirectories(database)
    for (const id of cursorChats(database))
      yield {
        part: { id, stamp: () => cursorChatStamp(database, id) },
        read(cursor): Iterable<Step> {
          const data = parseObject(cursorRecord(database, `composerData:${id}`)) ?? {}
          const parent = string(object(data.subagentInfo).parentComposerId)
          const known = { session: parent || id, subagent: parent !== '', directory: directoryOf(id, data) }
          const scene = { ...openScene(file, home, known), prompts: 0 }
          advance(scene, data.createdAt)
          return readMessages({ scene, ...bubbles(database, id, data) }, cursor)
        },
      }
  } finally {
    database.close()
  }
}

/** Old chats hold their messages; newer ones list them, and each is a row of its own. */
function bubbles(database: Database, chat: string, data: Json): Omit<MessageList<Chat>, 'scene'> {
  const inline = new Map(
    objects(data.conversation).map((each, at) => [string(each.bubbleId) || `${at}`, each]),
  )
  const listed = objects(data.fullConversationHeadersOnly).map(({ bubbleId }) => string(bubbleId))
  return {
    ids: listed.length > 0 ? listed : [...inline.keys()],
    interpret(id, scene, isLast): SessionEvent[] | undefined {
      const found = inline.get(id) ?? parseObject(cursorRecord(database, `bubbleId:${chat}:${id}`))
      const isStreaming =
        isLast && (data.status === 'generating' || list(data.generatingBubbleIds).includes(id))
      return found && bubble(isStreaming && found.type !== PERSON ? { ...found, text: '' } : found, scene)
    },
  }
}

function bubble(data: Json, chat: Chat): SessionEvent[] {
  advance(chat, data.createdAt ?? object(data.timingInfo).clientRpcSendTime)
  chat.directory ||= resolvePath(string(data.workspaceProjectDir))
  const { fileSelections, selections } = object(data.context)
  const attached = [
    fileSelections,
    selections,
    data.attachedCodeChunks,
    data.attachedFileCodeChunksMetadataOnly,
  ]
    .flatMap(objects)
    .map(pathOf)
  const { name, rawArgs, params, status, result } = object(data.toolFormerData)
  const input = { ...parseObject(params), ...(parseObject(rawArgs) ?? { input: rawArgs }) }
  const found = objects(parseObject(result)?.codeResults).map(({ codeBlock }) => pathOf(object(codeBlock)))
  return [
    ...sayInChat(
      chat,
      data.type === PERSON ? 'person' : 'assistant',
      data.isThought ? '' : string(data.text),
    ),
    ...touch(chat, reading([...attached, ...found])),
    ...callTool(chat, string(name), input, status === 'error'),
    ...callTool(chat, 'edit', { paths: objects(data.codeBlocks).map(pathOf) }),
  ]
}

function pathOf({ uri, relativeWorkspacePath }: Json): unknown {
  return object(uri).fsPath ?? object(uri).path ?? relativeWorkspacePath
}
