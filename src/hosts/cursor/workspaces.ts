import { join } from 'node:path'
import type { Database } from '../../store/database'
import { folders, readSmallJson } from '../disk'
import { openForeign } from '../history/open-database'
import { type Json, object, objects, parseObject, string } from '../json'
import { resolvePath } from '../paths'
import { cursorChatHeader, cursorSetting } from './database'

/** Returns a function that gives the folder a chat was held in, or ''. Each version notes it elsewhere. */
export function chatDirectories(database: Database): (id: string, chat: Json) => string {
  const storage = join(database.path, '..', '..', 'workspaceStorage')
  let listed: Map<unknown, string> | undefined
  let byWorkspace: Map<unknown, string> | undefined

  const fromSetting = (id: string): string | undefined => {
    listed ??= new Map(
      chatsIn(cursorSetting(database, 'composer.composerHeaders')).map((chat) => [
        chat.composerId,
        named(chat),
      ]),
    )
    return listed.get(id)
  }
  const fromTable = (id: string): string => {
    const workspace = string(cursorChatHeader(database, id)?.workspaceId)
    return workspace && folderOf(join(storage, workspace))
  }
  const fromWorkspaces = (id: string): string | undefined => {
    byWorkspace ??= new Map(folders(storage).flatMap(workspaceChats))
    return byWorkspace.get(id)
  }
  return (id, chat) =>
    resolvePath(named(chat) || fromSetting(id) || fromTable(id) || fromWorkspaces(id) || '')
}

function named({ workspaceIdentifier }: Json): string {
  return string(object(object(workspaceIdentifier).uri).fsPath)
}

function chatsIn(setting: unknown): Json[] {
  return objects(parseObject(setting)?.allComposers)
}

/** A workspace with several roots has no `folder`, and its chats go by the paths they touch. */
function folderOf(workspace: string): string {
  return string(readSmallJson(join(workspace, 'workspace.json')).folder)
}

function workspaceChats(workspace: string): [unknown, string][] {
  const folder = folderOf(workspace)
  let database: Database | undefined
  try {
    database = openForeign(join(workspace, 'state.vscdb'))
    return chatsIn(cursorSetting(database, 'composer.composerData')).map((chat) => [chat.composerId, folder])
  } catch {
    // One workspace without a readable database says nothing about the others.
    return []
  } finally {
    database?.close()
  }
}
