import type { Database } from '../../store/database'
import { hasTable } from '../history/open-database'

export type OpenCodeSession = {
  id: string
  parent: string | null
  directory: string
  project: string
  layout: 1 | 2
}

/** Returns every session, oldest first. A session that 2.x took over is listed once. */
export function openCodeSessions(database: Database): OpenCodeSession[] {
  const sessions = new Map<string, OpenCodeSession>()
  for (const [table, layout] of [['session', 1] as const, ['session_v2', 2] as const]) {
    if (!hasTable(database, table)) continue
    const rows = database.all<{ id: string; parent_id?: string; directory?: string; project_id?: string }>(
      `SELECT * FROM ${table} ORDER BY rowid`,
    )
    for (const { id, parent_id, directory, project_id } of rows)
      sessions.set(id, {
        id,
        parent: parent_id ?? null,
        directory: directory ?? '',
        project: project_id ?? '',
        layout,
      })
  }
  return [...sessions.values()]
}

/** Returns a value that changes when a session does. Rows change in place, so a count is not enough. */
export function openCodeStamp(database: Database, { id, layout }: OpenCodeSession): string {
  const summary = (table: string): unknown =>
    database.value(
      `SELECT count(*) || '.' || ifnull(max(time_updated), 0) FROM ${table} WHERE session_id = ?`,
      id,
    )
  return (layout === 1 ? ['message', 'part'] : ['session_message']).map(summary).join('.')
}

/** Returns the ids of a session's messages, in order. */
export function openCodeMessageIds(database: Database, { id, layout }: OpenCodeSession): string[] {
  return database.values(
    layout === 1
      ? 'SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id'
      : 'SELECT id FROM session_message WHERE session_id = ? ORDER BY seq',
    id,
  )
}

/** Returns one message as JSON, with the JSON of its parts where they are kept apart. */
export function openCodeMessage(
  database: Database,
  { layout }: OpenCodeSession,
  id: string,
): { type?: string; time_created?: number; data?: string; parts: string[] } {
  if (layout === 2)
    return { ...database.get<object>('SELECT * FROM session_message WHERE id = ?', id), parts: [] }
  return {
    ...database.get<object>('SELECT time_created, data FROM message WHERE id = ?', id),
    parts: database.values('SELECT data FROM part WHERE message_id = ? ORDER BY id', id),
  }
}
