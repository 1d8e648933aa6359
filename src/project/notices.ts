// A repo is recognised by whatever opens it first, often an agent's server. The person hears of it later.
import { unlessDiskRefuses } from '../errors'
import type { Database } from '../store/database'
import { cloneOf } from '../store/memory/clone-store'
import { settings } from '../store/settings'
import type { Checkout } from './project'

const settingOf = (clone: number): string => `notices ${clone}`

/** Keeps something for the person to be told, when they next read or ask in a clone. */
export function leaveNotice(access: Database, clone: number, notice: string): void {
  settings.set(access, settingOf(clone), [
    ...new Set([...(settings.get<string[]>(access, settingOf(clone)) ?? []), notice]),
  ])
}

/** Returns what the person has not yet been told, once. */
export function takeNotices({ access, store }: Checkout): string[] {
  const name = settingOf(cloneOf(store))
  const notices = settings.get<string[]>(access, name) ?? []
  if (notices.length > 0) unlessDiskRefuses(() => settings.set(access, name, []))
  return notices
}

/** Drops what is still untold in any clone, once it is no longer true. */
export function dropNotices(access: Database): void {
  access.run("DELETE FROM settings WHERE name GLOB 'notices *'")
}
