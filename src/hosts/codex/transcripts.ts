import { basename } from 'node:path'
import type { Machine } from '../../machine'
import type { Step, Surroundings, Touch, Transcript } from '../history/history'
import { logTranscript } from '../history/log'
import { findRollouts } from './find-rollouts'
import { interpret, openRollout, type Rollout } from './rollout'

const FORK_DEPTH = 8

/** Returns the one transcript in a rollout. */
export function transcripts(file: string, { machine }: Surroundings): Transcript[] {
  return [transcript(file, machine, 0)]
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
  for (const parent of findRollouts(machine).filter((file) => basename(file).includes(continues)))
    for (const { events } of transcript(parent, machine, depth + 1).read())
      for (const event of events)
        if (event.type === 'touch' && event.at <= at)
          touches.set(`${event.edition} ${event.doubtful} ${event.path}`, {
            ...event,
            session,
            at,
            action: 'read',
          })
  return [...touches.values()]
}
