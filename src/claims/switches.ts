import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { entries, statOf } from '../hosts/disk'
import { knosHome, type Machine } from '../machine'
import { DAY } from '../text/time'

// A host that names the conversation only when it starts a server leaves that name stale after /clear or
// /resume. These marks are files, not rows, because the repo may have no memory yet when it happens.

const MARK_LIFE = 30 * DAY

/** Notes that a conversation began in a host process that may have held another. */
export function markSwitch(machine: Machine, conversation: string): void {
  mkdirSync(folder(machine), { recursive: true, mode: 0o700 })
  for (const { path } of entries(folder(machine)))
    if (machine.now() - (statOf(path)?.mtimeMs ?? 0) > MARK_LIFE) rmSync(path, { force: true })
  writeFileSync(markPath(machine, conversation), '')
}

/** Returns whether a conversation's server may know it by an older id. */
export function wasSwitchedTo(machine: Machine, conversation: string): boolean {
  return existsSync(markPath(machine, conversation))
}

function folder(machine: Machine): string {
  return join(knosHome(machine), 'conversations')
}

function markPath(machine: Machine, conversation: string): string {
  return join(folder(machine), `${conversation.replace(/[^\w-]/g, '_').slice(0, 100)}.switched`)
}
