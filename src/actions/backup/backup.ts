import { resolve } from 'node:path'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { requireNewFile } from '../../backup/archive'
import type { AskPassphrase } from '../../backup/passphrase'
import { passphraseFor } from '../../backup/passphrase'
import type { Backup } from '../../backup/write-backup'
import { writeBackup } from '../../backup/write-backup'

export type BackupParameters = {
  /** A file that does not exist yet. */
  file: string
  /** Asked if `KNOS_FILE_PASSPHRASE` is not set. */
  askPassphrase?: AskPassphrase | undefined
  /** Also hold the wallet and the other keys. */
  keys?: boolean | undefined
}

export type BackupResult = Backup

/** Writes all that git cannot give back, of every project on this machine, to one encrypted file. */
export async function backup(context: Context, parameters: BackupParameters): Promise<BackupResult> {
  requireOwner(context, 'back up')
  const file = resolve(context.cwd, parameters.file)
  requireNewFile(file)
  const passphrase = await passphraseFor(context.machine, parameters.askPassphrase)
  return writeBackup(context, { file, passphrase, keys: parameters.keys ?? false })
}
