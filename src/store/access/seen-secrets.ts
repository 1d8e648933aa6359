import type { Database } from '../database'

/** What is kept of a secret value: enough to know it again, and not the value. */
export type SecretMark = { mark: string; opening: number; length: number }

export function addSecretMarks(access: Database, marks: readonly SecretMark[]): void {
  const query = `INSERT INTO seen_secrets (mark, opening, length) SELECT :mark, :opening, :length
    WHERE NOT EXISTS (SELECT 1 FROM seen_secrets WHERE mark = :mark)`
  access.write(() => {
    for (const mark of marks) access.run(query, mark)
  })
}

export function readSecretMarks(access: Database): SecretMark[] {
  return access.all('SELECT mark, opening, length FROM seen_secrets')
}

/** Returns a value that changes when a secret is added, or '' if there are none. */
export function secretsStamp(access: Database): string {
  return access.value<string>('SELECT entry || mark FROM seen_secrets ORDER BY entry DESC LIMIT 1') ?? ''
}
