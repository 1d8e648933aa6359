import { isWithin } from '../repo/paths'
import { editsSince } from '../store/memory/presence'
import type { Scope } from '../store/memory/scope'
import { isoTime } from '../text/time'
import { agentName, PRESENCE_LIFE } from './edits'

/** An agent that has lately edited a file. It is news, not a claim: it blocks nobody. */
export type Presence = { path: string; by: string; at: string }

const MOST_SHOWN = 50

/** Returns who has lately edited which files in a folder, newest first, as far as this reader may know. */
export function presence(scope: Scope, now: number, folder: string = '.'): Presence[] {
  return editsSince(scope, now - PRESENCE_LIFE)
    .filter(({ path }) => isWithin(path, folder))
    .slice(0, MOST_SHOWN)
    .map((edit) => ({ path: edit.path, by: agentName(edit), at: isoTime(edit.at) }))
}
