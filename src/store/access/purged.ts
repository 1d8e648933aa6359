import type { Database } from '../database'
import { settings } from '../settings'

export function addPurgeMarks(access: Database, marks: readonly string[]): void {
  access.run('INSERT OR IGNORE INTO purged SELECT value FROM json_each(?)', JSON.stringify(marks))
}

export function readPurgeMarks(access: Database): Set<string> {
  return new Set(access.values<string>('SELECT mark FROM purged'))
}

export function countPurgeMarks(access: Database): number {
  return access.value<number>('SELECT count(*) FROM purged') ?? 0
}

/** Returns the ids of purged passages whose text may still lie in free pages or an index. */
export function unscrubbed(access: Database): string[] {
  return settings.get<string[]>(access, 'unscrubbed') ?? []
}

export function setUnscrubbed(access: Database, ids: readonly string[]): void {
  settings.set(access, 'unscrubbed', ids)
}
