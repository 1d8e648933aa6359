import type { Database } from '../../store/database'
import { hasTable } from '../history/open-database'

/** The only settings that are read. Others in the same table hold login tokens. */
type CursorSetting = 'composer.composerHeaders' | 'composer.composerData'

/** Returns the id of every chat, oldest row first. */
export function cursorChats(database: Database): string[] {
  if (!hasTable(database, 'cursorDiskKV')) return []
  return database.values(
    "SELECT substr(key, 14) FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;' ORDER BY rowid",
  )
}

/** Returns a value that changes when a chat does, without loading the chat. */
export function cursorChatStamp(database: Database, chat: string): string {
  return database
    .values(
      `SELECT rowid || '.' || ifnull(octet_length(value), 0) FROM cursorDiskKV WHERE key = 'composerData:' || :chat
       UNION ALL
       SELECT count(*) || '.' || ifnull(max(rowid), 0) FROM cursorDiskKV
       WHERE key > 'bubbleId:' || :chat || ':' AND key < 'bubbleId:' || :chat || ';'`,
      { chat },
    )
    .join('.')
}

/** Returns the JSON of a chat or of one of its messages. */
export function cursorRecord(database: Database, key: `${'composerData' | 'bubbleId'}:${string}`): unknown {
  return database.value('SELECT CAST(value AS TEXT) FROM cursorDiskKV WHERE key = ?', key)
}

/** Returns the JSON of one setting. */
export function cursorSetting(database: Database, key: CursorSetting): unknown {
  if (!hasTable(database, 'ItemTable')) return undefined
  return database.value('SELECT CAST(value AS TEXT) FROM ItemTable WHERE key = ?', key)
}

/** Returns a chat's row in the table that newer versions list chats in. */
export function cursorChatHeader(database: Database, chat: string): Record<string, unknown> | undefined {
  if (!hasTable(database, 'composerHeaders')) return undefined
  return database.get('SELECT * FROM composerHeaders WHERE composerId = ?', chat)
}

/** Returns the JSON of each chat pane of a workspace, whose keys name the chats that were open in it. */
export function cursorPanes(database: Database): string[] {
  if (!hasTable(database, 'ItemTable')) return []
  return database.values(
    `SELECT CAST(value AS TEXT) FROM ItemTable
     WHERE key GLOB 'workbench.panel.composerChatViewPane*' AND key NOT GLOB '*.hidden'`,
  )
}
