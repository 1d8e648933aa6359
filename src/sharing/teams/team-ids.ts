import type { Machine } from '../../machine'
import type { Project } from '../../project/project'
import { keyedId } from '../../store/memory/ids'
import { newKey } from '../../store/memory/store'
import { sha256 } from '../../text/sha256'
import { ensureHomeSetting } from '../machine-database'
import type { Team } from './team-records'

/** Returns the id that an owner's fact or turn has in a team. It follows from the owner, so nobody can take another's. */
export function idInTeam(owner: string, id: string): string {
  return sha256(`${owner}\0${id}`).slice(0, 16)
}

/** Returns how a team knows a repo by one of its traits: a first commit, or where it was cloned from. */
export function markOf({ secret }: Team, trait: string): string {
  return sha256(`${secret}\0repo\0${trait}`).slice(0, 16)
}

export function isSameRepo(one: readonly string[], other: readonly string[]): boolean {
  return one.some((mark) => other.includes(mark))
}

const MACHINE_ID = 'machine id'

/** Returns the random id by which hubs tell this machine from the wallet's others. */
export function machineIdOf(machine: Machine): string {
  return ensureHomeSetting(machine, MACHINE_ID, () => newKey().slice(0, 16))
}

/** Returns what a project's slice and claims are filed under. */
export function placeOf({ machine, store }: Project): string {
  return `${machineIdOf(machine)}-${keyedId(store, 'place')}`
}
