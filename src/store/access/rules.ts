import type { Database } from '../database'

/** What the owner has said about privacy, beyond the defaults. */
export type StoredRules = {
  patterns: string[]
  /** Each other name of a marked file, earlier or later, and the marked path. */
  followed: [path: string, marked: string][]
  allowed: string[]
  /** What is marked in the repos that this one lies in, the outermost first. */
  outer: OuterRules[]
}

/** The rules of an enclosing repo, and the inner repo's path in it. */
export type OuterRules = Pick<StoredRules, 'patterns' | 'followed'> & { root: string; place: string }

/** Returns the rules as JSON. The same rules give the same text, so a memory can note what it was sorted under. */
export function readRulesText(access: Database): string {
  // Since SQLite 3.54, a subquery's JSON counts as plain text unless it goes through json().
  return (
    access.value<string>(`SELECT json_object(
      'patterns', json((SELECT json_group_array(pattern ORDER BY position) FROM rules)),
      'followed', json((SELECT json_group_array(json_array(path, marked) ORDER BY path, marked) FROM followed)),
      'allowed', json((SELECT json_group_array(passage ORDER BY passage) FROM allowed)),
      'outer', json(coalesce((SELECT value FROM settings WHERE name = 'outer'), '[]')))`) ?? ''
  )
}

export function readRules(access: Database): StoredRules {
  return JSON.parse(readRulesText(access)) as StoredRules
}

/** Adds a rule after all others, where it has the last word. Returns whether it is new. */
export function addRule(access: Database, pattern: string): boolean {
  return access.write(() => {
    const existed = removeRule(access, pattern)
    access.run('INSERT INTO rules (pattern) VALUES (?)', pattern)
    return !existed
  })
}

/** Returns whether there was such a rule. */
export function removeRule(access: Database, pattern: string): boolean {
  return access.run('DELETE FROM rules WHERE pattern = ?', pattern).changes > 0
}

export function addFollowed(access: Database, path: string, marked: string): void {
  access.run('INSERT OR IGNORE INTO followed VALUES (?, ?)', path, marked)
}

export function addAllowed(access: Database, id: string): void {
  access.run('INSERT OR IGNORE INTO allowed VALUES (?)', id)
}

/** Returns whether the passage had been cleared. */
export function removeAllowed(access: Database, id: string): boolean {
  return access.run('DELETE FROM allowed WHERE passage = ?', id).changes > 0
}
