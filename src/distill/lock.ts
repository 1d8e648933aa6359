import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { KnosError } from '../errors'
import type { Project } from '../project/project'
import { tryFileLock } from '../store/file-lock'
import { SECOND } from '../text/time'

type Release = () => void

const tryLock = ({ folder }: Project, name: string = 'distill'): Release | undefined =>
  tryFileLock(join(folder, `${name}.lock`))

/** Takes the project's one turn to distill. Throws if a run has it. */
export function lockRuns(project: Project): Release {
  const release = tryLock(project)
  if (release) return release
  throw new KnosError('distill_running', 'Another `knos distill` is running for this repo.', {
    hint: 'Try again when it has ended.',
  })
}

/** Waits for that turn. Returns nothing if another run is waiting already: it will see the same sessions. */
export async function queueForRun(project: Project): Promise<Release | undefined> {
  const leaveQueue = tryLock(project, 'distill-next')
  if (!leaveQueue) return undefined
  try {
    for (;;) {
      const release = tryLock(project)
      if (release) return release
      await pause(SECOND)
    }
  } finally {
    leaveQueue()
  }
}
