import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { knosHome, type Machine } from '../../machine'

/** Returns the file that lists what `connect --write` changed. It exists only while something is connected. */
export function ledgerPath(machine: Machine): string {
  return join(knosHome(machine), 'connected.json')
}

/** Returns whether the person has connected a host, and so agreed to have agent histories read. */
export function isConnected(machine: Machine): boolean {
  return existsSync(ledgerPath(machine))
}
