import { resolve } from 'node:path'
import { requireOwner } from '../../access/admit'
import type { Context } from '../../access/context'
import { requireArchive } from '../../backup/archive'
import type { AskPassphrase } from '../../backup/passphrase'
import { passphraseFor } from '../../backup/passphrase'
import type { Restoration } from '../../backup/restore-backup'
import { restoreBackup } from '../../backup/restore-backup'

export type RestoreParameters = {
  file: string
  /** Asked if `KNOS_FILE_PASSPHRASE` is not set. */
  askPassphrase?: AskPassphrase | undefined
}

export type RestoreResult = Restoration

/** Merges a backup into this machine. Each project is found again when its repo is cloned; its shares are paused. */
export async function restore(context: Context, parameters: RestoreParameters): Promise<RestoreResult> {
  requireOwner(context, 'restore a backup')
  const file = resolve(context.cwd, parameters.file)
  requireArchive(file)
  return restoreBackup(context, {
    file,
    passphrase: await passphraseFor(context.machine, parameters.askPassphrase),
  })
}
