import type { AuditEntry } from '../store/access/audit'
import { appendAudit, eraseAuditEntry, listAudit } from '../store/access/audit'
import type { ChainedTable } from '../store/access/hash-chain'
import { tipOf } from '../store/access/hash-chain'
import type { ShareChange } from '../store/access/share-changes'
import { appendChange, listChanges } from '../store/access/share-changes'
import { beginChanges } from '../store/access/shares'
import { insertMissing } from '../store/copy'
import type { Database } from '../store/database'
import { settings } from '../store/settings'
import type { Row } from '../store/snapshot-file'

/** Adds the reads that another trail has. `keepsQuestions` is false where they may quote what was since erased. */
export function mergeReads(target: Database, source: Database, keepsQuestions: boolean): void {
  target.write(() => {
    const last = tipOf(target, 'audit').entry
    if (!extendTrail(target, source, 'audit')) {
      const nameOf = ({ at, reader, tool, answers }: AuditEntry): string => [at, reader, tool, answers].join()
      const known = new Set(listAudit(target, { limit: -1 }).map(nameOf))
      const unknown = listAudit(source, { limit: -1 }).filter((read) => !known.has(nameOf(read)))
      for (const read of unknown.reverse()) {
        appendAudit(target, { ...read, question: read.question ?? '' })
        if (read.question === null) eraseAuditEntry(target, tipOf(target, 'audit').entry)
      }
    }
    if (!keepsQuestions) target.run('UPDATE audit SET question = NULL, salt = NULL WHERE entry > ?', last)
  })
}

/** Adds another project's record of who was given what. */
export function mergeShareChanges(target: Database, source: Database): void {
  target.write(() => {
    // Format 1 kept no such record, so it begins with the shares that stand.
    for (const access of [target, source]) beginChanges(access)
    if (extendTrail(target, source, 'share_changes')) return
    const nameOf = ({ change, at, reader, folder }: ShareChange): string =>
      [change, at, reader, folder].join()
    const known = new Set(listChanges(target).map(nameOf))
    for (const each of listChanges(source))
      if (!known.has(nameOf(each))) appendChange(target, each.change, each, each.at)
  })
}

/**
 * If one chain is the start of the other, copies the rest with its hashes, which receipts name. Returns false
 * if the two have parted: then entries can be added only under new hashes.
 */
function extendTrail(target: Database, source: Database, table: ChainedTable): boolean {
  const { entry, hash } = tipOf(target, table)
  if (entry > 0 && source.value(`SELECT hash FROM ${table} WHERE entry = ?`, entry) !== hash) return false
  insertMissing(target, table, source.all<Row>(`SELECT * FROM ${table} WHERE entry > ?`, entry))
  settings.set(target, table, tipOf(source, table))
  return true
}
