import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Context } from '../access/context'
import { defaultBranch } from '../repo/branches'
import { findRepo } from '../repo/find-repo'
import type { DemoStep } from './narrator'
import { narrator } from './narrator'
import { play } from './play'
import { demoFailed, scratchHome } from './scratch-home'

export type DemoOptions = {
  /** The script that is `knos`. */
  bin: string
  onStep: (step: DemoStep) => void
  /** Settles if the demo must end early. It still clears up. */
  stopped: Promise<void>
}

export type DemoResult = { repo: string; folder: string; question: string; steps: DemoStep[] }

/** Runs the whole cycle on the context's repo, in two scratch homes, and returns each step. Throws if one misbehaves. */
export async function demo(
  { machine, cwd }: Context,
  { bin, onStep, stopped }: DemoOptions,
): Promise<DemoResult> {
  const repo = findRepo(machine, cwd)
  await defaultBranch(repo)
  const scratch = mkdtempSync(join(tmpdir(), 'knos-demo-'))
  const both = { bin, env: machine.env, scratch }
  const owner = scratchHome({ ...both, name: 'owner', cwd: repo.root })
  const teammate = scratchHome({ ...both, name: 'teammate', cwd: scratch })
  const steps: DemoStep[] = []
  const show = (step: DemoStep): void => {
    steps.push(step)
    onStep(step)
  }
  const interrupted = stopped.then(() =>
    Promise.reject(demoFailed('The demo was stopped.', 'Run it again to see the rest.')),
  )
  try {
    return {
      repo: repo.name,
      ...(await Promise.race([play(repo, owner, teammate, narrator(show)), interrupted])),
      steps,
    }
  } finally {
    await Promise.all([owner.close(), teammate.close()])
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 })
  }
}
