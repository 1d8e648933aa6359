import { z } from 'zod'
import { KnosError } from '../errors'
import type { Machine } from '../machine'
import { machineIdOf } from '../sharing/teams/team-ids'
import { parseJson } from '../text/parse-json'
import { VERSION } from '../version'
import { strayEntry } from './archive'

/** Raise it when a backup gains a kind of entry, or one changes its meaning. Every earlier one must still open. */
export const BACKUP_FORMAT = 1

export const MANIFEST_ENTRY = 'manifest.json'

const BackupManifest = z.object({
  format: z.literal(BACKUP_FORMAT),
  /** The version that wrote it, for people to read. */
  knos: z.string(),
  madeAt: z.number(),
  machine: z.string().regex(/^[0-9a-f]{16}$/),
})

export type BackupManifest = z.infer<typeof BackupManifest>

export function newManifest(machine: Machine): BackupManifest {
  return {
    format: BACKUP_FORMAT,
    knos: VERSION,
    madeAt: Math.round(machine.now()),
    machine: machineIdOf(machine),
  }
}

export function parseManifest(text: string): BackupManifest {
  const json: { format?: unknown } = Object(parseJson(text))
  if (Number(json.format) > BACKUP_FORMAT) throw backupTooNew()
  const { data } = BackupManifest.safeParse(json)
  if (!data) throw strayEntry(MANIFEST_ENTRY)
  return data
}

export function backupTooNew(cause?: unknown): KnosError {
  return new KnosError('backup_too_new', 'That backup was written by a newer knos. Nothing was changed.', {
    hint: 'Upgrade knos, then restore it.',
    cause,
  })
}
