import { basename, join } from 'node:path'
import type { Machine } from '../../machine'
import { filesIn } from '../disk'
import type { History, Step, Touch, Transcript } from '../history/history'
import { logTranscript } from '../history/log'
import { codexHome } from './home'
import { interpret, openRollout, type Rollout } from './rollout'

const FORK_DEPTH = 8

export const history: History = {
  files: rollouts,
  transcripts: (file, { machine }) => [transcript(file, machine, 0)],
}

/** Names begin with the time, so a parent comes before its subagents. */
function rollouts(machine: Machine): string[] {
  const files = ['archived_sessions', 'sessions'].flatMap((folder) =>
    filesIn(join(codexHome(machine), folder), /^rollout-.*\.jsonl(\.zst)?$/, 3),
  )
  const all = new Set(files)
  return files.filter((file) => !(file.endsWith('.zst') && all.has(file.slice(0, -4))))
}

function transcript(file: string, machine: Machine, depth: number): Transcript {
  return {
    *read(cursor): Generator<Step> {
      let fresh: Rollout | undefined
      const open = (): Rollout => {
        fresh = openRollout(file, machine.home)
        return fresh
      }
      for (const step of logTranscript(file, open, interpret).read(cursor)) {
        if (fresh?.continues && depth < FORK_DEPTH) {
          // The caller may stop on seeing the directory, and so never pay for reading the parent.
          yield { ...step, events: [], skipped: 0, cursor: '' }
          yield { ...step, events: [...inherited(fresh, machine, depth), ...step.events] }
          fresh = undefined
        } else yield step
      }
    },
  }
}

/** A fork that holds only its new turns still knows every file that its parent had seen. */
function inherited({ continues, session, at }: Rollout, machine: Machine, depth: number): Touch[] {
  const touches = new Map<string, Touch>()
  for (const parent of rollouts(machine).filter((file) => basename(file).includes(continues)))
    for (const { events } of transcript(parent, machine, depth + 1).read())
      for (const event of events)
        if (event.type === 'touch' && event.at <= at)
          touches.set(event.path, { ...event, session, at, action: 'read' })
  return [...touches.values()]
}
