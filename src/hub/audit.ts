import type { AuditedRead } from '../store/access/audit'
import { appendAudit } from '../store/access/audit'
import { tipOf } from '../store/access/hash-chain'
import type { Hub } from './hub'
import type { SliceRecord } from './slices'

type Hex = `0x${string}`

export type HubRead = Pick<
  AuditedRead,
  'reader' | 'client' | 'tool' | 'question' | 'outcome' | 'blockNumber'
> & {
  /** The slice of each answer, by its id. */
  owners?: Readonly<Record<string, { owner: string; place: string }>>
}

/** Adds a read to the hub's trail, and returns its hash. Questions come unasked, so only one that was answered is kept. */
export function auditRead({ database, machine }: Hub, { owners = {}, ...read }: HubRead): Hex {
  return database.write(() => {
    const answers = Object.keys(owners)
    const question = answers.length > 0 ? read.question : ''
    const hash = appendAudit(database, { ...read, question, at: machine.now(), via: 'hub', answers })
    const { entry } = tipOf(database, 'audit')
    for (const [id, { owner, place }] of Object.entries(owners))
      database.run('INSERT INTO answered VALUES (?, ?, ?, ?)', owner, place, id, entry)
    return hash
  })
}

/** Erases the questions that some passages of a slice answered, or any of it, since they may quote what was taken back. */
export function eraseQuestions(
  { database }: Hub,
  { owner, manifest }: SliceRecord,
  ids?: readonly string[],
): void {
  const { changes } = database.run(
    `UPDATE audit SET question = NULL, salt = NULL WHERE question <> '' AND entry IN (
       SELECT entry FROM answered WHERE owner = :owner AND place = :place
         ${ids ? 'AND answer IN (SELECT value FROM json_each(:ids))' : ''})`,
    { owner, place: manifest.place, ids: JSON.stringify(ids ?? []) },
  )
  if (changes > 0) database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
}
