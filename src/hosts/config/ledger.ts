import { mkdirSync, rmSync } from 'node:fs'
import { sync as writeAtomically } from 'write-file-atomic'
import { knosHome, type Machine } from '../../machine'
import { readSmallJson } from '../disk'
import { list, object, string } from '../json'
import { ledgerPath } from './connected'

/** What knos did to one config, kept so that it can be undone exactly. */
export type LedgerEntry = {
  /** The backup from before knos first wrote, or '' if there was no file. */
  original: string
  /** The hash of what knos wrote, or '' once that held someone else's changes too. */
  written: string
  /** Folders that knos made for it, deepest first. */
  folders: string[]
}

/** Returns what knos did to a file, if it remembers. */
export function ledgerEntry(machine: Machine, file: string): LedgerEntry | undefined {
  const entry = object(readSmallJson(ledgerPath(machine)).files)[file]
  if (entry === undefined) return undefined
  const { original, written, folders } = object(entry)
  return { original: string(original), written: string(written), folders: list(folders).map(string) }
}

/** Records what knos did to a file, or forgets it. */
export function setLedgerEntry(machine: Machine, file: string, entry: LedgerEntry | undefined): void {
  const path = ledgerPath(machine)
  const { [file]: _, ...others } = object(readSmallJson(path).files)
  const files = entry ? { ...others, [file]: entry } : others
  if (Object.keys(files).length === 0) {
    rmSync(path, { force: true })
    return
  }
  mkdirSync(knosHome(machine), { recursive: true, mode: 0o700 })
  writeAtomically(path, `${JSON.stringify({ files }, null, 2)}\n`, { mode: 0o600 })
}
