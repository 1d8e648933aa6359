import { spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BIN, type Place } from '../../test/support/cli'
import { scratchDir } from '../../test/support/scratch'
import { median, type Row } from './row'

export type Work = (round: number) => unknown

/** Returns the median milliseconds of each piece of work. They take turns, so that drift hits all alike. */
export async function race(rounds: number, ...works: Work[]): Promise<number[]> {
  const warmUp = Math.ceil(rounds / 5)
  const times: number[][] = works.map(() => [])
  for (let round = 0; round < warmUp + rounds; round++)
    for (const [at, work] of works.entries()) {
      const start = performance.now()
      await work(round)
      if (round >= warmUp) times[at]?.push(performance.now() - start)
    }
  return times.map(median)
}

/** Returns the milliseconds that one piece of work takes. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** Runs Node to its end, and returns its output. Throws if it fails. */
export function node(
  { cwd, env }: Place,
  args: string[],
  input?: string,
): { stdout: string; stderr: string } {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, env, input, encoding: 'utf8' })
  if (status !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`)
  return { stdout, stderr }
}

/** Runs the built `knos point` once, and returns its time and peak memory. */
export function timePoint(place: Place): { seconds: number; megabytes: number } {
  const probe = join(scratchDir(), 'peak.js')
  writeFileSync(probe, "process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS))")
  const start = performance.now()
  const { stderr } = node(place, ['--require', probe, BIN, 'point'])
  return {
    seconds: (performance.now() - start) / 1000,
    megabytes: Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024,
  }
}

/** Returns a row that sets knos's time against a baseline's. */
export function against(work: string, baseline: string, [ours = 0, theirs = 0]: number[]): Row {
  const ms = (time: number): string => `${time.toFixed(time < 20 ? 1 : 0)} ms`
  return {
    work,
    knos: `${ms(ours)}, ${(ours / theirs).toFixed(2)} times`,
    baseline: `${baseline} ${ms(theirs)}`,
  }
}
