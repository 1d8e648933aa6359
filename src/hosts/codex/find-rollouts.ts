import { join } from 'node:path'
import type { Machine } from '../../machine'
import { filesIn } from '../disk'
import { codexHome } from './home'

/** Returns every rollout once. Names begin with the time, so a parent comes before its subagents. */
export function findRollouts(machine: Machine): string[] {
  const files = ['archived_sessions', 'sessions'].flatMap((folder) =>
    filesIn(join(codexHome(machine), folder), /^rollout-.*\.jsonl(\.zst)?$/, 3),
  )
  const all = new Set(files)
  return files.filter((file) => !(file.endsWith('.zst') && all.has(file.slice(0, -4))))
}
