import type { Database } from '../store/database'
import { cloneOf } from '../store/memory/clone-store'
import type { FolderGrant } from '../store/memory/scope'
import { settings } from '../store/settings'
import type { Location } from './folder'
import type { Checkout } from './project'

/** One `.git` folder that uses a project's memory. The first is number 0. */
export type Clone = Location & { number: number }

const settingOf = (number: number): string => (number === 0 ? 'location' : `location ${number}`)

/** Returns every clone that a project has had and not let go, whether or not it is still there. */
export function listClones(access: Database): Clone[] {
  return access
    .all<{ name: string; value: string }>("SELECT * FROM settings WHERE name GLOB 'location*'")
    .map(({ name, value }) => ({
      ...(JSON.parse(value) as Location),
      number: Number(name.slice('location'.length)),
    }))
    .sort((a, b) => a.number - b.number)
}

export function findClone(access: Database, number: number): Location | undefined {
  return settings.get<Location>(access, settingOf(number))
}

export function saveClone(access: Database, { number, ...location }: Clone): void {
  settings.set(access, settingOf(number), location)
}

export function dropClone(access: Database, number: number): void {
  access.run('DELETE FROM settings WHERE name = ?', settingOf(number))
}

/** Returns the highest number that a clone or a merged memory has been given. */
export function lastClone(access: Database): number {
  return settings.get<number>(access, 'last clone') ?? 0
}

/** Returns the first of `count` numbers that no clone has had. */
export function takeNumbers(access: Database, count: number): number {
  return access.write(() => {
    const last = lastClone(access)
    settings.set(access, 'last clone', last + count)
    // The snapshot follows the rules by itself, and no setting.
    access.run("INSERT INTO unsaved VALUES ('settings')")
    return last + 1
  })
}

/** Returns the terms that tie a new share or offer to this checkout's branches, and to the clones that have come so far. */
export function cloneTerms({ store, access }: Checkout): Required<Pick<FolderGrant, 'clone' | 'lastClone'>> {
  return { clone: cloneOf(store), lastClone: lastClone(access) }
}
