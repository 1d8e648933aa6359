import { unlessDiskRefuses } from '../errors'
import { SECOND } from '../text/time'
import type { Hub } from './hub'

type Hex = `0x${string}`

/**
 * A notice says that something ended at a block, and no older answer counts for that thing. After this long,
 * every answer that is fresh enough is from a later block anyway, so a false notice has no more effect.
 */
export const NOTICE_LIFE_MS = 35 * SECOND

/** What a notice can be about. Nobody can name anything that they could not have ended themselves. */
export const SUBJECTS = {
  member: (address: Hex): string => `member ${address}`,
  slices: (owner: Hex): string => `slices ${owner}`,
  grant: (owner: Hex, folderId: Hex): string => `grant ${owner} ${folderId}`,
}

/** Held in memory too, so that a full disk cannot keep one from counting. */
const noted = new WeakMap<Hub, Map<string, Notice>>()

type Notice = { sender: string; subject: string; block: number; at: number }

function noticesOf(hub: Hub): Map<string, Notice> {
  const notices =
    noted.get(hub) ??
    new Map(
      hub.database.all<Notice>('SELECT * FROM notices').map((each) => [each.sender + each.subject, each]),
    )
  noted.set(hub, notices)
  for (const [key, { at }] of notices)
    if (Math.abs(hub.machine.now() - at) > NOTICE_LIFE_MS) notices.delete(key)
  return notices
}

export function addNotices(hub: Hub, sender: Hex, subjects: readonly string[], block: number): void {
  const { database, machine } = hub
  const notices = noticesOf(hub)
  for (const subject of subjects)
    notices.set(sender + subject, { sender, subject, block, at: Math.round(machine.now()) })
  unlessDiskRefuses(() =>
    database.write(() => {
      database.run('DELETE FROM notices')
      for (const notice of notices.values())
        database.run('INSERT INTO notices VALUES (:sender, :subject, :block, :at)', notice)
    }),
  )
}

/** Returns the subjects that are said to have ended after a block. */
export function endedAfter(hub: Hub, block: number): Set<string> {
  return new Set(
    [...noticesOf(hub).values()].filter((notice) => notice.block > block).map(({ subject }) => subject),
  )
}
