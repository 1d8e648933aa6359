import { join } from 'node:path'
import { SECOND_EDITION } from '../../edition'
import type { Database } from '../../store/database'
import { folders, readSmallJson } from '../disk'
import { openForeign } from '../history/open-database'
import type { Scene } from '../history/scene'
import { type Json, object, objects, parseObject, string } from '../json'
import { resolvePath } from '../paths'
import { cursorChatHeader, cursorPanes, cursorSetting } from './database'

type Workspace = { folder: string; chats: Set<unknown>; panes: Set<string> }
type Place = Pick<Scene, 'directory' | 'edition'>

/** Returns a function that gives the folder a chat was held in, or ''. Each version notes it elsewhere. */
export function chatPlaces(database: Database): (id: string, chat: Json) => Place {
  const storage = join(database.path, '..', '..', 'workspaceStorage')
  let listed: Map<unknown, string> | undefined
  let workspaces: Workspace[] | undefined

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
  const fromWorkspaces = (id: string): Place => {
    workspaces ??= folders(storage).flatMap(readWorkspace)
    const listing = workspaces.findLast(({ chats }) => chats.has(id))
    if (listing) return { directory: resolvePath(listing.folder) }
    // A chat can be opened in the pane of a workspace that is not its own, so two of them say nothing.
    const [folder, rival] = new Set(
      workspaces.filter(({ panes }) => panes.has(id)).map(({ folder }) => folder),
    )
    return folder && rival === undefined
      ? { directory: resolvePath(folder), edition: SECOND_EDITION }
      : { directory: '' }
  }
  return (id, chat) => {
    const folder = named(chat) || fromSetting(id) || fromTable(id)
    return folder ? { directory: resolvePath(folder) } : fromWorkspaces(id)
  }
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

function readWorkspace(workspace: string): Workspace[] {
  const folder = folderOf(workspace)
  let database: Database | undefined
  try {
    database = openForeign(join(workspace, 'state.vscdb'))
    const chats = chatsIn(cursorSetting(database, 'composer.composerData')).map(
      ({ composerId }) => composerId,
    )
    const panes = cursorPanes(database)
      .join()
      .match(/(?<="workbench\.panel\.aichat\.view\.)[\w-]+/g)
    return [{ folder, chats: new Set(chats), panes: new Set(panes) }]
  } catch {
    // One workspace without a readable database says nothing about the others.
    return []
  } finally {
    database?.close()
  }
}
