import { existsSync, lstatSync, mkdirSync, readlinkSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { sync as writeAtomically } from 'write-file-atomic'
import { errorCode } from '../../errors'
import { knosHome, type Machine } from '../../machine'
import { sha256 } from '../../text/sha256'
import { readConfig } from './config-file'
import { refusal } from './editor'
import { editorFor } from './editors'
import { ledgerEntry, setLedgerEntry } from './ledger'
import { hasOwnWork } from './own-entries'
import type { Addition } from './setup'

/** A file's bytes now, and as they should be. Undefined stands for no file. */
export type Change = {
  file: string
  holds: Addition['kind'][]
  before: Buffer | undefined
  after: Buffer | undefined
}

/** Returns the additions that go into each file. */
export function byFile(additions: readonly Addition[]): [string, Addition[]][] {
  const files = new Set(additions.map(({ file }) => file))
  return [...files].map((file) => [file, additions.filter((addition) => addition.file === file)])
}

/** Returns the change that puts the additions into a file. Throws if it does not parse. */
export function planAdding(file: string, additions: readonly Addition[]): Change {
  const { bytes, text, encode } = readConfig(file)
  const added = additions.reduce((sofar, addition) => editorFor(addition).add(sofar), text)
  return { file, holds: additions.map(({ kind }) => kind), before: bytes, after: encode(added ?? '') }
}

/** Returns the change that takes them out: the old bytes if no one else has written since, or else an edit. */
export function planRemoving(machine: Machine, file: string, additions: readonly Addition[]): Change {
  const { bytes, text, encode } = readConfig(file)
  const change = { file, holds: additions.map(({ kind }) => kind), before: bytes }
  const entry = ledgerEntry(machine, file)
  const original = entry?.original ? readConfig(entry.original) : undefined
  const without = (from: string | undefined, theirs: string): string | undefined =>
    additions.reduceRight((sofar, addition) => sofar && editorFor(addition).remove(sofar, theirs), from)
  // After a lost ledger, the backup is of a file that an earlier `connect` had written to.
  const wasConnected = hasOwnWork(original?.text ?? '')
  const theirs = wasConnected ? without(original?.text, '') : original?.text
  const restored = wasConnected ? (theirs === undefined ? undefined : encode(theirs)) : original?.bytes
  const isUntouched = bytes && entry?.written === hash(bytes)
  if (isUntouched && (!original || original.bytes)) return { ...change, after: restored }
  // A file that never names knos need not even parse.
  if (!text?.includes('knos')) return { ...change, after: bytes }
  const left = without(text, theirs ?? '')
  return { ...change, after: left === undefined ? restored : encode(left) }
}

/** Returns whether the change would alter the file. */
export function alters({ before, after }: Change): boolean {
  return before && after ? !before.equals(after) : before !== after
}

/** Makes a change from `planAdding`, and returns the path of the backup if there was a file to back up. */
export function applyAdding(machine: Machine, change: Change): string | undefined {
  const { file, before, after } = change
  if (!alters(change)) {
    // The config came from another machine, or knos's home was deleted. Histories are read only with a ledger.
    if (!ledgerEntry(machine, file)) setLedgerEntry(machine, file, { original: '', written: '', folders: [] })
    return undefined
  }
  const backup = backUp(machine, change)
  const earlier = before && ledgerEntry(machine, file)
  // The ledger goes first, so that a crash leaves nothing changed that is not on record.
  setLedgerEntry(machine, file, {
    original: earlier ? earlier.original : (backup ?? ''),
    written: earlier && earlier.written !== hash(before) ? '' : hash(after),
    folders: earlier ? earlier.folders : missingFolders(dirname(file)),
  })
  write(change)
  return backup
}

/** Makes a change from `planRemoving`, and returns the path of the backup if it altered a file that stays. */
export function applyRemoving(machine: Machine, change: Change): string | undefined {
  const entry = ledgerEntry(machine, change.file)
  const isOwnWork = entry?.written === hash(change.before)
  const backup = alters(change) && !isOwnWork ? backUp(machine, change) : undefined
  if (alters(change)) write(change)
  for (const folder of entry?.folders ?? []) removeIfEmpty(folder)
  if (entry) setLedgerEntry(machine, change.file, undefined)
  return backup
}

function backUp(machine: Machine, { file, before }: Change): string | undefined {
  if (!before) return undefined
  const time = new Date(machine.now()).toISOString().replace(/[-:]/g, '')
  const folder = join(knosHome(machine), 'backups')
  const backup = join(folder, `${basename(dirname(file))}-${basename(file)}.${time}.bak`.replace(/^\./, ''))
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  // Configs hold other servers' tokens.
  writeFileSync(backup, before, { mode: 0o600, flush: true })
  return backup
}

function write(change: Change): void {
  const { file, after } = change
  // Claude Code rewrites its own config while it runs.
  if (alters({ ...change, after: readConfig(file).bytes }))
    throw refusal(file, 'another program has just changed it', 'Run this again.')
  try {
    const isLink = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()
    const target = isLink && !(after && existsSync(file)) ? resolve(dirname(file), readlinkSync(file)) : file
    mkdirSync(dirname(target), { recursive: true })
    // The library follows a link that leads somewhere, and keeps the file's mode and owner.
    if (after) writeAtomically(target, after)
    else rmSync(target)
  } catch (error) {
    throw refusal(
      file,
      `it cannot be written (${errorCode(error)})`,
      'Check its permissions, then run this again.',
    )
  }
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))]
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder)
  } catch {
    // The host has put something of its own there.
  }
}

function hash(bytes: Buffer | undefined): string {
  return sha256(bytes ?? '')
}
