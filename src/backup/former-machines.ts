import type { Machine } from '../machine'
import { readHomeSetting, writeHomeSetting } from '../sharing/machine-database'
import { machineIdOf } from '../sharing/teams/team-ids'
import type { BackupManifest } from './manifest'

// Hubs file slices and claims under a machine's id. Two machines with one id would overwrite each other's,
// so a restore never brings the id along. It notes it instead, for the day that the old machine is retired.

const SETTING = 'former machines'

/** For each machine that this one was restored from, however indirectly: when its latest backup was made. */
export function formerMachines(machine: Machine): Record<string, number> {
  return readHomeSetting<Record<string, number>>(machine, SETTING) ?? {}
}

/** Returns whether a backup may know of teams, owners and workspaces other than those that this machine has since left. */
export function isNews(machine: Machine, { machine: id, madeAt }: BackupManifest): boolean {
  return readHomeSetting(machine, 'machine id') !== id && madeAt > (formerMachines(machine)[id] ?? 0)
}

/** Takes from the copy of a machine's settings what says which machine it is. Returns the machines before it. */
export function takeIdentity(staged: Machine): Record<string, number> {
  const before = formerMachines(staged)
  for (const name of ['machine id', SETTING]) writeHomeSetting(staged, name, null)
  return before
}

export function noteFormerMachines(machine: Machine, more: Readonly<Record<string, number>>): void {
  const [known, own] = [formerMachines(machine), machineIdOf(machine)]
  for (const [id, madeAt] of Object.entries(more))
    if (id !== own) known[id] = Math.max(madeAt, known[id] ?? 0)
  writeHomeSetting(machine, SETTING, known)
}
