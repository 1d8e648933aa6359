import type { Database } from '../../store/database'
import type { SessionEvent, Step, Touch, Transcript } from '../history/history'
import { type MessageList, readMessages } from '../history/message-list'
import { openForeign } from '../history/open-database'
import { listTodos } from '../history/parts'
import { advance, callTool, openScene, reading, secondEdition, touch } from '../history/scene'
import { endTool, startTool, wasShown } from '../history/tool-use'
import { type Json, list, object, objects, parseObject, string, stringsIn } from '../json'
import { resolvePath } from '../paths'
import { type Chat, callId, sayInChat } from './chat'
import { cursorChatStamp, cursorChats, cursorRecord } from './database'
import { chatPlaces } from './workspaces'

const PERSON = 1

/** Yields each chat in the editor's database. */
export function* editorChats(file: string, home: string): Generator<Transcript> {
  const database = openForeign(file)
  try {
    const placeOf = chatPlaces(database)
    for (const id of cursorChats(database))
      yield {
        part: { id, stamp: () => cursorChatStamp(database, id) },
        read(cursor): Iterable<Step> {
          const data = parseObject(cursorRecord(database, `composerData:${id}`)) ?? {}
          const parent = string(object(data.subagentInfo).parentComposerId)
          const known = {
            session: parent || id,
            subagent: parent !== '',
            ...placeOf(id, data),
            branch: branchOf(data),
          }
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
  const tool = object(data.toolFormerData)
  const result = parseObject(tool.result) ?? {}
  const found = objects(result.codeResults).map(({ codeBlock }) => pathOf(object(codeBlock)))
  return [
    ...sayInChat(
      chat,
      data.type === PERSON ? 'person' : 'assistant',
      data.isThought ? '' : string(data.text),
    ),
    ...touch(chat, reading([...attached, ...found])),
    ...wasShown(chat, stringsIn([selections, data.attachedCodeChunks]).join('\n')),
    ...toolEvents(tool, result, chat),
    ...callTool(chat, 'edit', { paths: objects(data.codeBlocks).map(pathOf) }),
  ]
}

function toolEvents(tool: Json, result: Json, chat: Chat): SessionEvent[] {
  const { name, rawArgs, params, status } = tool
  const input = { ...parseObject(params), ...(parseObject(rawArgs) ?? { input: rawArgs }) }
  const call = { id: callId(chat), name: string(name), input }
  // An exit code of 0 is left out of the record.
  const { output, rejected, exitCodeV2, exitCode = 0, finalTodos } = result
  const hasEnded = status === 'completed' && typeof output === 'string' && !rejected && !input.is_background
  const text =
    string(output) || (parseObject(tool.result) ? stringsIn(result).join('\n') : string(tool.result))
  return [
    ...startTool(chat, call, status === 'error'),
    // Its record of a search holds each name apart from the lines found.
    ...secondEdition(searchedFiles(result, chat)),
    ...endTool(
      chat,
      { ...call, id: string(tool.toolCallId) },
      { output: text, exit: hasEnded ? Number(exitCodeV2 ?? exitCode) : undefined },
    ),
    ...listTodos(chat, call.id, finalTodos),
  ]
}

function searchedFiles({ success }: Json, chat: Chat): Touch[] {
  return Object.entries(object(object(success).workspaceResults)).flatMap(([workspace, found]) => {
    const files = objects(object(object(found).content).matches).map(({ file }) => file)
    return touch(chat, reading(files), resolvePath(workspace))
  })
}

function branchOf({ activeBranch, lastMessageSentOnBranch, createdOnBranch }: Json): string {
  return string(object(activeBranch).branchName ?? lastMessageSentOnBranch ?? createdOnBranch)
}

function pathOf({ uri, relativeWorkspacePath }: Json): unknown {
  return object(uri).fsPath ?? object(uri).path ?? relativeWorkspacePath
}
